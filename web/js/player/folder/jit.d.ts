/** The folder's `jit.js`, which `core/src/web_folder` writes. */
declare const packed: string;
export default packed;
