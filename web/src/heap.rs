//! Takes the prebuilt heap out of a program module, to be copied into its memory afterwards. On a
//! page's main thread, Chromium refuses to compile a module of over 8 MB without a promise.

use wasmparser::{Data, DataKind, Operator, Parser, Payload};

/// An address, and the bytes that go there.
type HeapSegment<'m> = (u32, &'m [u8]);

fn segment(Data { kind, data, .. }: Data<'_>) -> Option<HeapSegment<'_>> {
    let DataKind::Active { offset_expr, .. } = kind else { return None };
    match offset_expr.get_operators_reader().read().ok()? {
        Operator::I32Const { value } => Some((value.cast_unsigned(), data)),
        _ => None,
    }
}

/// The module without its data, and the data. `None` unless each segment has a constant address.
pub fn split(module: &[u8]) -> Option<(Vec<u8>, Vec<HeapSegment<'_>>)> {
    let mut previous_end = 0;
    for payload in Parser::new(0).parse_all(module) {
        match payload.ok()? {
            Payload::DataSection(data) => {
                let code = [&module[..previous_end], &module[data.range().end..]].concat();
                return Some((
                    code,
                    data.into_iter().map(|it| segment(it.ok()?)).collect::<Option<_>>()?,
                ));
            }
            other => previous_end = other.as_section().map_or(previous_end, |(_, range)| range.end),
        }
    }
    None
}
