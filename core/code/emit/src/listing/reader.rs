//! The primitives of WebAssembly's binary format. Each gives `None` for bytes that are not one.

#[derive(Clone, Copy)]
pub struct Reader<'m> {
    /// The module, up to the end of the part that is being read.
    bytes: &'m [u8],
    pub offset: usize,
}

impl<'m> Reader<'m> {
    pub fn new(bytes: &'m [u8]) -> Self {
        Reader { bytes, offset: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.offset >= self.bytes.len()
    }

    pub fn take(&mut self, count: usize) -> Option<&'m [u8]> {
        let taken = self.bytes.get(self.offset..)?.get(..count)?;
        self.offset += count;
        Some(taken)
    }

    pub fn byte(&mut self) -> Option<u8> {
        Some(self.take(1)?[0])
    }

    pub fn expect(&mut self, bytes: &[u8]) -> Option<()> {
        (self.take(bytes.len())? == bytes).then_some(())
    }

    pub fn number(&mut self) -> Option<usize> {
        let number = leb128fmt::decode_uint_slice::<u64, 64>(self.bytes, &mut self.offset);
        number.ok()?.try_into().ok()
    }

    pub fn signed(&mut self) -> Option<i64> {
        leb128fmt::decode_sint_slice::<i64, 64>(self.bytes, &mut self.offset).ok()
    }

    /// Bytes that follow their count.
    pub fn blob(&mut self) -> Option<&'m [u8]> {
        let count = self.number()?;
        self.take(count)
    }

    /// The same, to be read in turn.
    pub fn part(&mut self) -> Option<Reader<'m>> {
        let count = self.blob()?.len();
        Some(Reader { bytes: &self.bytes[..self.offset], offset: self.offset - count })
    }

    pub fn name(&mut self) -> Option<&'m str> {
        str::from_utf8(self.blob()?).ok()
    }

    pub fn value_type(&mut self) -> Option<&'static str> {
        ["f64", "f32", "i64", "i32"].get(usize::from(self.byte()?.checked_sub(0x7c)?)).copied()
    }
}
