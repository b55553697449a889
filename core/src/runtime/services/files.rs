//! The services behind `os`.

use std::io::SeekFrom;

use super::{Answer, read_string};
use crate::ir::Service;
use crate::runtime::Engine;
use crate::system::{Errno, Metadata, OpenMode, System};

/// A read may always be short, and so a huge count never becomes a huge buffer.
const LONGEST_READ: u64 = 64 << 20;

/// `None` if the service is not about files.
pub fn serve(
    system: &dyn System,
    engine: &mut dyn Engine,
    service: Service,
    [a, b, c, _]: [u64; 4],
) -> Option<Result<Answer, Errno>> {
    let descriptor = i32::try_from(a.cast_signed()).unwrap_or(-1);
    let mut path = |string| String::from_utf8_lossy(&read_string(engine, string)).into_owned();
    let done = |()| Answer::DONE;
    Some(match service {
        Service::Open => system.open(&path(a), open_mode(b)).map(|new| Answer::Int(new as u64)),
        Service::Close => system.close(descriptor).map(done),
        Service::Read => read(system, descriptor, b),
        Service::Write => {
            let bytes = read_string(engine, b);
            system.write(descriptor, &bytes).map(|()| Answer::Int(bytes.len() as u64))
        }
        Service::Seek => position(b, c).and_then(|to| system.seek(descriptor, to)).map(Answer::Int),
        Service::IsTerminal => Ok(Answer::Int(system.is_terminal(descriptor).into())),
        Service::Status => system.metadata(&path(a)).map(status),
        Service::DescriptorStatus => system.descriptor_metadata(descriptor).map(status),
        Service::ListDirectory => system.list_directory(&path(a)).map(Answer::names),
        Service::CreateDirectory => system.create_directory(&path(a)).map(done),
        Service::RemoveDirectory => system.remove_directory(&path(a)).map(done),
        Service::RemoveFile => system.remove_file(&path(a)).map(done),
        Service::Rename => system.rename(&path(a), &path(b)).map(done),
        Service::CurrentDirectory => Ok(Answer::Reply(system.current_directory().into_bytes())),
        _ => return None,
    })
}

fn open_mode(flags: u64) -> OpenMode {
    OpenMode {
        read: flags & 3 != 1,
        write: flags & 3 != 0,
        create: flags & 0o100 != 0,
        exclusive: flags & 0o200 != 0,
        truncate: flags & 0o1000 != 0,
        append: flags & 0o2000 != 0,
    }
}

fn read(system: &dyn System, descriptor: i32, count: u64) -> Result<Answer, Errno> {
    if count.cast_signed() < 0 {
        return Err(Errno::INVALID);
    }
    if descriptor == 0 {
        // A prompt must be seen before the program waits for its answer.
        system.flush();
    }
    let mut buffer = vec![0; count.min(LONGEST_READ) as usize];
    let length = system.read(descriptor, &mut buffer)?;
    buffer.truncate(length);
    Ok(Answer::Reply(buffer))
}

fn position(offset: u64, whence: u64) -> Result<SeekFrom, Errno> {
    match whence {
        0 if offset.cast_signed() >= 0 => Ok(SeekFrom::Start(offset)),
        1 => Ok(SeekFrom::Current(offset.cast_signed())),
        2 => Ok(SeekFrom::End(offset.cast_signed())),
        _ => Err(Errno::INVALID),
    }
}

fn status(metadata: Metadata) -> Answer {
    let mode = if metadata.is_directory { 0o040_755 } else { 0o100_644 };
    let fields = [mode, metadata.size, metadata.modified.to_bits()];
    Answer::Reply(fields.map(u64::to_le_bytes).concat())
}
