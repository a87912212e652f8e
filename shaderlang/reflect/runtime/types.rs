/// The code of one entry point for one target.
#[derive(Clone, Copy, Debug)]
pub struct ShcFile {
    pub entry_point: &'static str,
    pub stage: &'static str,
    pub target: &'static str,
    /// What the code calls the entry point.
    pub emitted_name: &'static str,
    /// Relative to the folder of the build's outputs.
    pub path: &'static str,
    /// If it is embedded. It is aligned for words.
    pub code: Option<&'static [u8]>,
}

#[derive(Clone, Copy, Debug)]
pub struct ShcBinding {
    pub name: &'static str,
    pub set: u32,
    pub binding: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct ShcVariant {
    pub files: &'static [ShcFile],
    pub bindings: &'static [ShcBinding],
    pub resources: &'static [ShcResource],
    pub entry_points: &'static [ShcEntryPoint],
    pub sets: &'static [ShcSet],
    pub push_constant_size: u32,
    pub push_constant_stages: u32,
}

impl ShcVariant {
    /// The first file for this target of the entry point of this name, or of this stage ("vert").
    pub fn file(&self, entry_point: &str, target: &str) -> Option<&'static ShcFile> {
        self.files.iter().find(|file| [file.entry_point, file.stage].contains(&entry_point) && file.target == target)
    }

    /// The first entry point of this name, or of this stage.
    pub fn entry_point(&self, name: &str) -> Option<&'static ShcEntryPoint> {
        self.entry_points.iter().find(|each| [each.name, each.stage].contains(&name))
    }

    /// Where a target has a resource, by a key of the reflection such as "slot" or "sampler_slot".
    pub fn slot(&self, name: &str, target: &str, key: &str) -> Option<&'static ShcSlot> {
        let resource = self.resources.iter().find(|each| each.name == name)?;
        resource.target_slots.iter().find(|slot| slot.target == target && slot.key == key)
    }
}

#[repr(C, align(4))]
pub struct ShcAligned<T>(pub T);
