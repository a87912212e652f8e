$constants

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShcPackError {
    NotAPack,
    OtherVersion,
    Damaged,
}

/// A pack that has been checked. Its code is as aligned as its bytes are, up to 16.
#[derive(Clone, Copy)]
pub struct ShcPack<'a> {
    bytes: &'a [u8],
    directory: &'a [u8],
}

/// The part of a pack for one shader.
#[derive(Clone, Copy)]
struct Section<'a> {
    pack: &'a [u8],
    tables: [&'a [u8]; SHAPES.len()],
    strings: &'a [u8],
}

/// Some records, each of which is read when it is asked for.
#[derive(Clone, Copy)]
pub struct ShcList<'a, T> {
    pack: &'a [u8],
    section: &'a [u8],
    rows: &'a [u8],
    record: core::marker::PhantomData<T>,
}

pub trait ShcRecord<'a>: Copy + 'a {
    #[doc(hidden)]
    const TABLE: usize;
    #[doc(hidden)]
    fn read(row: ShcRow<'a>) -> Self;
}

#[doc(hidden)]
pub struct ShcRow<'a> {
    words: &'a [u8],
    section: &'a [u8],
    parts: Section<'a>,
}

fn word(words: &[u8], index: usize) -> u32 {
    let at = &words[4 * index..];
    u32::from_le_bytes([at[0], at[1], at[2], at[3]])
}

fn part(bytes: &[u8], start: u32, size: u32) -> Option<&[u8]> {
    bytes.get(start as usize..)?.get(..size as usize)
}

fn row_bytes(table: usize) -> usize {
    4 * SHAPES[table].len()
}

impl<'a> Section<'a> {
    /// `None` unless its tables and strings fill it.
    fn split(pack: &'a [u8], section: &'a [u8]) -> Option<Self> {
        let counts = section.get(..4 * (SHAPES.len() + 1))?;
        let mut rest = &section[counts.len()..];
        let mut tables = [rest; SHAPES.len()];
        for (table, rows) in tables.iter_mut().enumerate() {
            *rows = rest.get(..(word(counts, table) as usize).checked_mul(row_bytes(table))?)?;
            rest = &rest[rows.len()..];
        }
        let is_whole = rest.len() == word(counts, SHAPES.len()) as usize && rest.last() == Some(&0);
        is_whole.then(|| Section { pack, tables, strings: rest })
    }

    fn count(&self, table: usize) -> u64 {
        (self.tables[table].len() / row_bytes(table)) as u64
    }

    /// Whether all that its rows refer to is there, and its keys rise.
    fn is_sound(&self) -> bool {
        let row_is_sound = |row: &[u8], shape: &[u8]| {
            shape.iter().enumerate().all(|(index, &letter)| {
                let number = word(row, index) as u64;
                match letter {
                    b'n' => true,
                    b't' => number < self.strings.len() as u64,
                    b'c' => number < self.count(OUTPUT_TABLE),
                    _ => number + word(row, index + 1) as u64 <= self.count((letter - b'A') as usize),
                }
            })
        };
        let output_is_sound = |row: &[u8]| {
            let after = self.pack.get(word(row, 0) as usize..).and_then(|code| code.get(word(row, 1) as usize));
            word(row, 0) % 16 == 0 && after == Some(&0)
        };
        let rows = |table: usize| self.tables[table].chunks_exact(row_bytes(table));
        let keys = || rows(ShcVariant::TABLE).map(|row| (word(row, 1), word(row, 0)));
        (0..SHAPES.len()).all(|table| rows(table).all(|row| row_is_sound(row, SHAPES[table])))
            && rows(OUTPUT_TABLE).all(output_is_sound)
            && keys().zip(keys().skip(1)).all(|(key, next)| key < next)
    }

    fn string(&self, offset: u32) -> &'a [u8] {
        self.strings[offset as usize..].split(|&byte| byte == 0).next().unwrap_or(&[])
    }
}

impl<'a> ShcRow<'a> {
    fn number(&self, index: usize) -> u32 {
        word(self.words, index)
    }

    fn long_number(&self, index: usize) -> u64 {
        (self.number(index + 1) as u64) << 32 | self.number(index) as u64
    }

    fn float(&self, index: usize) -> f32 {
        f32::from_bits(self.number(index))
    }

    fn text(&self, index: usize) -> &'a str {
        core::str::from_utf8(self.parts.string(self.number(index))).unwrap_or("")
    }

    fn code(&self, index: usize) -> &'a [u8] {
        let output = &self.parts.tables[OUTPUT_TABLE][row_bytes(OUTPUT_TABLE) * self.number(index) as usize..];
        &self.parts.pack[word(output, 0) as usize..][..word(output, 1) as usize]
    }

    fn list<T: ShcRecord<'a>>(&self, index: usize) -> ShcList<'a, T> {
        let bytes = |index| row_bytes(T::TABLE) * self.number(index) as usize;
        let rows = &self.parts.tables[T::TABLE][bytes(index)..][..bytes(index + 1)];
        ShcList { pack: self.parts.pack, section: self.section, rows, record: core::marker::PhantomData }
    }
}

impl<'a, T: ShcRecord<'a>> ShcList<'a, T> {
    pub fn len(&self) -> usize {
        self.rows.len() / row_bytes(T::TABLE)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<T> {
        let words = self.rows.chunks_exact(row_bytes(T::TABLE)).nth(index)?;
        Some(T::read(ShcRow { words, section: self.section, parts: Section::split(self.pack, self.section)? }))
    }

    pub fn iter(&self) -> impl Iterator<Item = T> + 'a {
        let list = *self;
        (0..list.len()).filter_map(move |index| list.get(index))
    }
}

impl<'a, T: ShcRecord<'a> + core::fmt::Debug> core::fmt::Debug for ShcList<'a, T> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl<'a> ShcVariant<'a> {
    /// The first file for this target of the entry point of this name, or of this stage ("vert").
    pub fn file(&self, entry_point: &str, target: &str) -> Option<ShcFile<'a>> {
        self.files.iter().find(|file| [file.entry_point, file.stage].contains(&entry_point) && file.target == target)
    }

    /// The first entry point of this name, or of this stage.
    pub fn entry_point(&self, name: &str) -> Option<ShcEntryPoint<'a>> {
        self.entry_points.iter().find(|each| [each.name, each.stage].contains(&name))
    }

    /// Where a target has a resource, by a key of the reflection such as "slot" or "sampler_slot".
    pub fn slot(&self, name: &str, target: &str, key: &str) -> Option<ShcSlot<'a>> {
        let resource = self.resources.iter().find(|each| each.name == name)?;
        resource.target_slots.iter().find(|slot| slot.target == target && slot.key == key)
    }
}

/// zlib's CRC-32.
fn checksum(bytes: &[u8]) -> u32 {
    let mut table = [0u32; 256];
    for (byte, rest) in table.iter_mut().enumerate() {
        *rest = (0..8).fold(byte as u32, |rest, _| rest >> 1 ^ if rest & 1 == 1 { 0xEDB88320 } else { 0 });
    }
    !bytes.iter().fold(!0u32, |sum, &byte| sum >> 8 ^ table[(sum as u8 ^ byte) as usize])
}

/// Checks all of a pack.
pub fn shc_pack_open(bytes: &[u8]) -> Result<ShcPack<'_>, ShcPackError> {
    if bytes.len() < HEADER_BYTES || !bytes.starts_with(b"SHCPACK\0") {
        return Err(ShcPackError::NotAPack);
    }
    if word(bytes, 2) != VERSION {
        return Err(ShcPackError::OtherVersion);
    }
    checked(bytes).ok_or(ShcPackError::Damaged)
}

fn checked(bytes: &[u8]) -> Option<ShcPack<'_>> {
    if word(bytes, 4) as usize != bytes.len() || checksum(&bytes[16..]) != word(bytes, 3) {
        return None;
    }
    let directory = bytes[HEADER_BYTES..].get(..(word(bytes, 5) as usize).checked_mul(DIRECTORY_ROW_BYTES)?)?;
    let (mut end, mut name) = (HEADER_BYTES + directory.len(), None);
    for row in directory.chunks_exact(DIRECTORY_ROW_BYTES) {
        let (start, section) = (word(row, 0) as usize, part(bytes, word(row, 0), word(row, 1))?);
        let parts = Section::split(bytes, section)?;
        if start < end || start % 4 != 0 || !parts.is_sound() || name >= Some(parts.string(0)) {
            return None;
        }
        end = start + section.len();
        name = Some(parts.string(0));
    }
    Some(ShcPack { bytes, directory })
}

/// Of `count` items in order, the one that `probe` finds equal.
fn search<T>(count: usize, probe: impl Fn(usize) -> Option<(core::cmp::Ordering, T)>) -> Option<T> {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low + (high - low) / 2;
        match probe(middle)? {
            (core::cmp::Ordering::Less, _) => low = middle + 1,
            (core::cmp::Ordering::Greater, _) => high = middle,
            (_, item) => return Some(item),
        }
    }
    None
}

impl<'a> ShcPack<'a> {
    /// The interface digest of a shader, and its variants.
    fn shader(&self, name: &str) -> Option<(u32, ShcList<'a, ShcVariant<'a>>)> {
        search(self.directory.len() / DIRECTORY_ROW_BYTES, |index| {
            let row = &self.directory[DIRECTORY_ROW_BYTES * index..];
            let section = part(self.bytes, word(row, 0), word(row, 1))?;
            let parts = Section::split(self.bytes, section)?;
            let rows = parts.tables[ShcVariant::TABLE];
            let variants = ShcList { pack: self.bytes, section, rows, record: core::marker::PhantomData };
            Some((parts.string(0).cmp(name.as_bytes()), (word(row, 2), variants)))
        })
    }
}

/// Whether the pack has this shader, with the buffers, bindings and vertex inputs that `digest` stands for.
pub fn shc_pack_has_interface(pack: &ShcPack<'_>, shader: &str, digest: u32) -> bool {
    pack.shader(shader).map(|found| found.0) == Some(digest)
}

/// `None` if the pack has no such variant.
pub fn shc_pack_find<'a>(pack: &ShcPack<'a>, shader: &str, key: u64) -> Option<ShcVariant<'a>> {
    let (_, variants) = pack.shader(shader)?;
    search(variants.len(), |index| variants.get(index).map(|variant| (variant.key.cmp(&key), variant)))
}

/// What the value of one option adds to a key.
#[doc(hidden)]
pub fn shc_mix(name: u64, value: u64) -> u64 {
    let word = name.wrapping_add(value);
    let word = (word ^ word >> 30).wrapping_mul(0xBF58476D1CE4E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D049BB133111EB);
    word ^ word >> 31
}
