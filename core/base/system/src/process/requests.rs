//! The services behind `os` and files, which import time and the running program both ask for.

use std::io::SeekFrom;

use kindling_abi::Service;

use super::Process;
use super::streams::Stream;
use crate::{Change, Errno, Identity, Metadata, Status, Subject, names};

/// A read may always be short, and so a huge count never becomes a huge buffer.
const LONGEST_READ: u64 = 64 << 20;

/// In the order of the numbers that `identity` takes.
const IDENTITIES: [Identity; 6] = [
    Identity::Process,
    Identity::Parent,
    Identity::User,
    Identity::EffectiveUser,
    Identity::Group,
    Identity::EffectiveGroup,
];

/// What a service that succeeds gives.
pub enum Answer {
    Int(u64),
    Reply(Vec<u8>),
}

impl Answer {
    pub const DONE: Answer = Answer::Int(0);

    pub fn float(value: f64) -> Answer {
        Answer::Int(value.to_bits())
    }

    fn descriptor(descriptor: i32) -> Answer {
        Answer::Int(descriptor as u64)
    }

    fn name(name: String) -> Answer {
        Answer::Reply(names::to_bytes(&name))
    }

    fn names(all: impl IntoIterator<Item = String>) -> Answer {
        let ended = |name: String| names::to_bytes(&name).into_iter().chain([0]);
        Answer::Reply(all.into_iter().flat_map(ended).collect())
    }

    fn words(words: &[u64]) -> Answer {
        Answer::Reply(words.iter().flat_map(|word| word.to_le_bytes()).collect())
    }

    fn status(it: Status) -> Answer {
        let owned =
            [it.mode.into(), it.inode, it.device, it.links, it.user.into(), it.group.into()];
        let times = [it.accessed, it.modified, it.changed].map(f64::to_bits);
        let blocks = [it.block_size, it.blocks, it.special_device];
        Answer::words(&[&owned[..], &[it.size], &times, &blocks].concat())
    }

    fn brief_status(status: Status) -> Answer {
        let Status { mode, size, modified, .. } = Metadata::from(status).into();
        Answer::words(&[mode.into(), size, modified.to_bits()])
    }
}

/// A service and the bits of its arguments. `text` gives the bytes of an argument that is a string.
pub struct Request<'r> {
    pub service: Service,
    pub args: [u64; 4],
    pub text: &'r mut dyn FnMut(u64) -> Vec<u8>,
}

fn done((): ()) -> Answer {
    Answer::DONE
}

fn descriptor(bits: u64) -> i32 {
    i32::try_from(bits.cast_signed()).unwrap_or(-1)
}

fn size(bits: u64) -> Result<u64, Errno> {
    if bits.cast_signed() < 0 { Err(Errno::INVALID) } else { Ok(bits) }
}

fn position(offset: u64, whence: u64) -> Result<SeekFrom, Errno> {
    match whence {
        0 => size(offset).map(SeekFrom::Start),
        1 => Ok(SeekFrom::Current(offset.cast_signed())),
        2 => Ok(SeekFrom::End(offset.cast_signed())),
        _ => Err(Errno::INVALID),
    }
}

impl Process {
    /// A service that is not the process's is [unsupported](Errno::UNSUPPORTED).
    pub fn serve(&mut self, request: Request) -> Result<Answer, Errno> {
        let [a, b, c, _] = request.args;
        let fd = descriptor(a);
        match request.service {
            Service::Write => {
                let bytes = (request.text)(b);
                self.write(fd, &bytes).map(|()| Answer::Int(bytes.len() as u64))
            }
            Service::Read => {
                let mut buffer = vec![0; size(b)?.min(LONGEST_READ) as usize];
                let length = self.read(fd, &mut buffer)?;
                buffer.truncate(length);
                Ok(Answer::Reply(buffer))
            }
            Service::CloseFile if (0..=2).contains(&fd) => Ok(Answer::DONE),
            Service::CloseFile | Service::Close => self.close(fd).map(done),
            Service::Seek => self.seek(fd, position(b, c)?).map(Answer::Int),
            Service::IsTerminal => Ok(Answer::Int(self.is_terminal(fd).into())),
            Service::BriefDescriptorStatus => {
                self.status(Subject::Descriptor(fd)).map(Answer::brief_status)
            }
            Service::Duplicate => self.duplicate(fd).map(Answer::descriptor),
            Service::DuplicateTo => self.duplicate_to(fd, descriptor(b)).map(done),
            Service::Pipe => self
                .pipe()
                .map(|[reader, writer]| Answer::Int((reader as u64) << 32 | writer as u64)),
            Service::Sync => {
                let handle = self.handle(fd, Errno::INVALID)?;
                self.system.sync(handle).map(done)
            }
            Service::Truncate => {
                self.change(Subject::Descriptor(fd), Change::Size(size(b)?)).map(done)
            }

            Service::Environment => {
                let variables = self.system.environment().into_iter();
                Ok(Answer::names(variables.map(|(name, value)| format!("{name}={value}"))))
            }
            Service::CurrentDirectory => self.current_directory().map(Answer::name),
            Service::Umask => Ok(Answer::Int(self.set_umask(a as u32).into())),
            Service::Identity => {
                let which = *IDENTITIES.get(a as usize).ok_or(Errno::INVALID)?;
                Ok(Answer::Int(self.system.identity(which).into()))
            }
            Service::Time => Ok(Answer::float(self.system.time())),
            Service::ProcessorTime => Ok(Answer::float(self.processor_time())),
            Service::ErrorText => Ok(Answer::name(Errno(a as i32).to_string())),
            _ => self.serve_streams(request),
        }
    }

    fn serve_streams(&mut self, request: Request) -> Result<Answer, Errno> {
        let [a, b, c, _] = request.args;
        match request.service {
            Service::StreamOpen => {
                self.open_stream(descriptor(a), b, c.cast_signed()).map(Answer::Int)
            }
            Service::StreamClose => self.close_stream(a, b != 0).map(done),
            Service::StreamRead => {
                let limit = usize::try_from(b.min(LONGEST_READ)).unwrap_or(usize::MAX);
                self.with_stream(a, |it, process| it.read(process, limit, c != 0))
                    .map(Answer::Reply)
            }
            Service::StreamWrite => {
                let bytes = (request.text)(b);
                self.with_stream(a, |it, process| it.write(process, &bytes)).map(done)
            }
            Service::StreamFlush => self.with_stream(a, Stream::flush).map(done),
            Service::StreamSeek => self
                .with_stream(a, |it, process| it.seek(process, position(b, c)?))
                .map(Answer::Int),
            Service::StreamTell => self.with_stream(a, Stream::tell).map(Answer::Int),
            Service::StreamPeek => {
                self.with_stream(a, |it, _| Ok(Answer::Reply(it.rest().to_vec())))
            }
            Service::StreamNewlines => self.with_stream(a, |it, _| Ok(Answer::Int(it.newlines()))),
            _ => self.serve_paths(request),
        }
    }

    fn serve_paths(&mut self, request: Request) -> Result<Answer, Errno> {
        let Request { service, args: [a, b, c, _], text } = request;
        let system = self.system.clone();
        let mut path = |bits| self.path(&text(bits));
        match service {
            Service::OpenWithDefaults | Service::Open => {
                let permissions = if service == Service::Open { c as u32 } else { 0o666 };
                path(a).and_then(|path| self.open(&path, b, permissions)).map(Answer::descriptor)
            }
            Service::CreateDirectoryWithDefaults | Service::CreateDirectory => {
                let permissions =
                    if service == Service::CreateDirectory { b as u32 } else { 0o777 };
                path(a).and_then(|path| self.create_directory(&path, permissions)).map(done)
            }
            Service::BriefStatus => {
                path(a).and_then(|path| self.status(Subject::Path(&path))).map(Answer::brief_status)
            }
            Service::ListDirectory => system.list_directory(&path(a)?).map(Answer::names),
            Service::RemoveDirectory => system.remove_directory(&path(a)?).map(done),
            Service::RemoveFile => system.remove_file(&path(a)?).map(done),
            Service::Rename => {
                let (from, to) = (path(a)?, path(b)?);
                self.rename(&from, &to).map(done)
            }
            Service::CheckAccess => system.check_access(&path(a)?, b as u32 & 7).map(done),
            Service::ReadLink => system.read_link(&path(a)?).map(Answer::name),
            Service::HardLink => system.create_link(&path(a)?, &path(b)?, false).map(done),
            Service::SymbolicLink => {
                // The target is relative to the link, not to the current folder.
                let link = path(a).and(path(b))?;
                system.create_link(&names::to_text(&text(a)), &link, true).map(done)
            }
            _ => self.serve_subjects(Request { text, ..request }),
        }
    }

    /// The first two arguments are a subject.
    fn serve_subjects(&mut self, request: Request) -> Result<Answer, Errno> {
        let Request { service, args: [a, b, c, d], text } = request;
        let act: fn(&mut Process, Subject, [u64; 2]) -> Result<Answer, Errno> = match service {
            Service::Status => |process, it, _| process.status(it).map(Answer::status),
            Service::Kind => |process, it, _| process.kind(it).map(|kind| Answer::Int(kind.into())),
            Service::ChangeDirectory => |process, it, _| process.change_directory(it).map(done),
            Service::SetPermissions => |process, it, [mode, _]| {
                process.change(it, Change::Permissions(mode as u32 & 0o7777)).map(done)
            },
            Service::SetOwner => |process, it, ids| {
                let [user, group] = ids.map(|id| Some(id as u32).filter(|&id| id != u32::MAX));
                process.change(it, Change::Owner(user, group)).map(done)
            },
            Service::SetTimes => |process, it, times| {
                let [accessed, modified] = times.map(f64::from_bits);
                process.change(it, Change::Times(accessed, modified)).map(done)
            },
            _ => return Err(Errno::UNSUPPORTED),
        };
        if a == 2 {
            return act(self, Subject::Descriptor(descriptor(b)), [c, d]);
        }
        let path = self.path(&text(b))?;
        act(self, if a == 0 { Subject::Path(&path) } else { Subject::Link(&path) }, [c, d])
    }
}
