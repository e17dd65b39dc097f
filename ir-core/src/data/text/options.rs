//! What the printer can be asked to do differently.

use crate::data::attrs::StringAttr;

/// How to print. The default is what `mlir-opt` prints with no flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrintOptions {
    /// Prints every op in the generic form.
    pub generic: bool,
    /// Prints the locations of ops and block arguments.
    pub debug_info: bool,
    /// Writes locations for people to read, as `file.py:1:2`. The text cannot be parsed.
    pub pretty_locations: bool,
    /// Prints `{...}` for each region. The text cannot be parsed.
    pub skip_regions: bool,
    /// Gives no two values the same number, even in regions that cannot see each other.
    pub unique_ids: bool,
    /// Names a value after the first name in its location: `%sum` for `loc("sum")`.
    pub names_from_locations: bool,
    /// Says in comments which ops use each value.
    pub value_users: bool,
    /// Writes dense numbers in hexadecimal if there are more than this many, splats aside. `None`
    /// stands for 100.
    pub hex_elements_above: Option<u64>,
    /// Prints no aliases and no resources, and numbers values within the printed op alone.
    pub local_scope: bool,
    /// Replaces elements attributes that have more than this many elements, splats aside.
    pub elide_elements_above: Option<u64>,
    /// Leaves out resources whose text is longer than this many bytes.
    pub elide_resources_above: Option<u64>,
    /// Prints this dialect in the only form that MLIR reads when it has loaded the dialect from IRDL:
    /// generic ops with all attributes in braces, and parameters as lists of attributes.
    pub irdl_dialect: Option<StringAttr>,
}

impl PrintOptions {
    #[inline]
    pub(crate) fn is_irdl(&self, namespace: &str) -> bool {
        self.irdl_dialect.is_some_and(|name| name.as_str() == namespace && namespace != "builtin")
    }

    /// The options for text that stands alone, as in a message.
    pub fn local() -> Self {
        Self { local_scope: true, ..Self::default() }
    }
}
