//! The table of dialects and op names, and the upgrade of IR from older versions of a dialect.

use rustc_hash::FxHashSet;

use super::Strings;
use super::cursor::{Cursor, item};
use crate::bytecode::format::{section, since};
use crate::data::diagnostic::{Error, Result};
use crate::ir::context::Context;
use crate::ir::context::hooks::Versioned;
use crate::ir::op::OpDef;
use crate::ir::storage::Ir;
use crate::{bail, ensure};

pub(super) struct Dialects<'a> {
    names: Vec<&'a [u8]>,
    pub ops: Vec<OpName<'a>>,
}

pub(super) struct OpName<'a> {
    dialect: &'a [u8],
    name: &'a [u8],
    /// What an older version of the dialect meant by this name, if that was another op.
    former: Option<&'static OpDef>,
    /// Whether the writer knew the op, and so stored its properties without their names.
    pub was_registered: bool,
}

/// A dialect of which the file has an older version.
pub(super) struct Upgrade {
    namespace: &'static str,
    hook: Box<dyn Versioned>,
    version: Vec<u64>,
}

impl<'a> Dialects<'a> {
    pub fn read(
        cursor: &mut Cursor<'a>,
        context: &Context,
        strings: &Strings<'a>,
        version: u64,
    ) -> Result<(Self, Vec<Upgrade>)> {
        let (mut upgrades, mut seen) = (Vec::new(), FxHashSet::default());
        let names = cursor.list(|cursor| {
            let (name, has_version) =
                cursor.flagged_if(version >= since::DIALECT_VERSIONS, false)?;
            let name = strings.get(name)?;
            ensure!(seen.insert(name), "a dialect is listed twice");
            let stated =
                has_version.then(|| cursor.section(section::DIALECT_VERSION)).transpose()?;
            upgrades.extend(check_version(context, name, stated)?);
            Ok(name)
        })?;
        if version >= since::OPTIONAL_LOCATIONS {
            cursor.number()?;
        }
        let (mut ops, mut upgraded) = (Vec::new(), FxHashSet::default());
        while !cursor.is_empty() {
            let dialect = *item(&names, cursor.number()?, "dialect")?;
            let upgrade = upgrades.iter().find(|it: &&Upgrade| it.namespace.as_bytes() == dialect);
            ops.extend(cursor.list(|cursor| {
                let (name, was_registered) =
                    cursor.flagged_if(version >= since::PROPERTIES, false)?;
                let mut op =
                    OpName { dialect, name: strings.get(name)?, former: None, was_registered };
                if let Some(Upgrade { namespace, hook, version }) = upgrade {
                    ensure!(upgraded.insert((*namespace, name)), "an op's name is listed twice");
                    op.former = hook.former_op(&op.full_name()?, version);
                }
                Ok(op)
            })?);
        }
        Ok((Self { names, ops }, upgrades))
    }

    pub fn name(&self, index: u64) -> Result<&'a [u8]> {
        item(&self.names, index, "dialect").copied()
    }
}

impl OpName<'_> {
    pub fn def(&self, context: &Context) -> Result<&'static OpDef> {
        self.former.map_or_else(|| context.op_def(&self.full_name()?), Ok)
    }

    fn full_name(&self) -> Result<String> {
        let dot = if self.name.is_empty() { "" } else { "." };
        let name = String::from_utf8([self.dialect, dot.as_bytes(), self.name].concat())
            .unwrap_or_default();
        ensure!(
            !name.is_empty() && !name.contains('\0'),
            "an op's name must be text, not empty and without a null"
        );
        Ok(name)
    }
}

/// Loads the dialect called `name`, and compares its version with the one that the file states.
fn check_version(
    context: &Context,
    name: &[u8],
    stated: Option<Cursor<'_>>,
) -> Result<Option<Upgrade>> {
    let name = &*String::from_utf8_lossy(name);
    let Some(dialect) = context.dialect(name) else {
        if let Some(stated) = stated {
            context.resources().keep_dialect_version(name, stated.rest())?;
        }
        return Ok(None);
    };
    context.load_def(dialect)?;
    let Some(hook) = context.dialect_interface::<dyn Versioned>(name) else {
        ensure!(
            stated.is_none(),
            "the file states a version of the dialect `{name}`, which has none here; give the dialect \
             the hook `Versioned`, or use a newer build of it"
        );
        return Ok(None);
    };
    let mut version = Vec::new();
    if let Some(mut stated) = stated {
        while !stated.is_empty() {
            version.push(stated.number()?);
        }
    }
    let current = hook.version();
    if version[..] > *current {
        bail!(
            "the file has version {version:?} of the dialect `{name}`, which is newer than {current:?}"
        );
    }
    Ok((version != current).then(|| Upgrade { namespace: dialect.name(), hook, version }))
}

/// Lets each dialect bring its ops up to date. They may rely on all ops having their declared fields.
pub(super) fn upgrade(ir: &mut Ir, upgrades: &[Upgrade]) -> Result {
    upgrades.iter().try_for_each(|Upgrade { namespace, hook, version }| {
        ir.root().verify_fields(ir)?;
        hook.upgrade(ir, version).map_err(|error: Error| {
            error.prefixed(format_args!("cannot upgrade `{namespace}` from version {version:?}: "))
        })
    })
}
