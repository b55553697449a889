import { Tabs } from "../components/Tabs";
import { folderOf } from "../workspace/files";

/** More files than this are listed by folder, in a menu. */
export const MOST_TABS = 12;

interface Props {
  label: string;
  names: string[];
  chosen: string;
  onChoose(name: string): void;
}

export function FileChooser(props: Props) {
  return props.names.length > MOST_TABS ? (
    <FileList {...props} />
  ) : (
    <Tabs className="files" {...props} />
  );
}

function FileList({ label, names, chosen, onChoose }: Props) {
  const options = [...Map.groupBy(names, folderOf)].map(([folder, inside]) => (
    <optgroup key={folder} label={`${folder}/`}>
      {inside.map((name) => (
        <option key={name} value={name}>
          {name.slice(name.lastIndexOf("/") + 1)}
        </option>
      ))}
    </optgroup>
  ));
  return (
    <div className="file-list">
      <select aria-label={label} value={chosen} onChange={({ target }) => onChoose(target.value)}>
        {options}
      </select>
      <code className="muted">{folderOf(chosen)}</code>
    </div>
  );
}
