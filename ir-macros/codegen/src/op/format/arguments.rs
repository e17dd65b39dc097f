//! Checks that the parser knows all about a region's arguments by the time it reaches the region.

use darling::Result;

use super::coverage::Part;
use crate::args::error_at;
use crate::case;
use crate::format::Source;
use crate::op::infer::{Known, is_declared_exact};
use crate::op::model::{Field, Op, Role};

/// `given` is in the order of the format, and `exact` has the fields that need no type.
pub(super) fn check<'a>(
    op: &'a Op,
    source: &Source,
    given: &[Part<'a>],
    exact: &[&'a Field],
) -> Result<()> {
    let fail = |message: String| Err(error_at(source.span(), message));
    let name = |field: &Field| case::plain(&field.ident);
    let mut since_last_region = 0;
    for (position, part) in given.iter().enumerate() {
        let Part::Field(region @ Field { role: Role::Region, .. }) = *part else { continue };
        let (before, right_before) = (&given[..position], &given[since_last_region..position]);
        since_last_region = position;
        let (mut arguments, region) = (op.arguments_of(region), name(region));
        if !arguments.clone().any(|field| given.contains(&Part::Field(field))) {
            continue;
        }
        let mut needed = arguments.clone().filter(|it| !right_before.contains(&Part::Field(it)));
        let mut operands =
            op.with_role(Role::Operand).filter(|it| !before.contains(&Part::Field(it)));
        if let Some(field) = needed.next().or_else(|| operands.next()).map(name) {
            return fail(format!(
                "the format names arguments of `{region}`, so `${field}` must stand before `${region}` too"
            ));
        }
        let mut known = Known::new(op, op.values().filter(|it| before.contains(&Part::Type(it))));
        exact.iter().for_each(|field| known.assume_exact(field));
        let has_type = |field: &Field| {
            let inputs = field.args.ty.iter().flat_map(|function| &function.inputs);
            let mut sources = field.relations().map(|it| it.1).chain(inputs);
            let is_derived = field.args.ty.is_some() || field.relations().next().is_some();
            before.contains(&Part::Type(field))
                || if is_derived {
                    sources.all(|it| op.field(it).is_some_and(|it| known.contains(it)))
                } else {
                    is_declared_exact(field)
                }
        };
        if let Some(field) = arguments.find(|field| !has_type(field)).map(name) {
            return fail(format!(
                "the type of `{field}` is not known where `${region}` starts; write `typed(${field})`, \
                 or relate it to a field whose type stands earlier"
            ));
        }
    }
    Ok(())
}
