//! The head of a function.

use crate::data::attrs::{Attr, AttrKind, NamedAttr, StringAttr, TypeAttr};
use crate::data::diagnostic::Result;
use crate::data::text::{CommaList, PrintCommas};
use crate::data::types::{FunctionType, Type};
use crate::ir::control::{array_of_lists, entries_at};
use crate::ir::op::AttrField;
use crate::ir::syntax::{OpParser, OpPrinter};

/// `private @name(%a: i32 {attrs}) -> (i32 {attrs})`, from
/// `custom<FunctionHeader>($sym_visibility, $sym_name, $function_type, $arg_attrs, $res_attrs)`.
///
/// The arguments are those of the op's first region. A function with no body lists only types.
pub struct FunctionHeader;

type Item = (Type, Vec<NamedAttr>);

impl FunctionHeader {
    /// Reads the head into the fields.
    pub fn parse<V, N, T, A, R>(
        p: &mut OpParser,
        visibility: AttrField<V>,
        name: AttrField<N>,
        signature: AttrField<T>,
        argument_attrs: AttrField<A>,
        result_attrs: AttrField<R>,
    ) -> Result {
        let word = ["public", "private", "nested"].into_iter().find(|word| p.eat(word));
        p.set_slot(visibility.index(), word.map(|word| StringAttr::new(word).into()));
        let symbol = p.symbol_name()?;
        p.set_slot(name.index(), Some(symbol.into()));

        let item = |p: &mut OpParser| -> Result<Item> { Ok((p.ty()?, p.optional_entries()?)) };
        let (mut arguments, mut is_named) = (Vec::new(), None);
        let inputs = p.list("(", ")", |p| {
            let has_name = p.peek("%");
            if !*is_named.get_or_insert(has_name) {
                let input = item(p)?;
                return p.optional_trailing_location().map(|_| input);
            }
            let argument = p.argument_with_attrs()?;
            arguments.push(argument.clone());
            Ok((argument.ty, argument.attrs))
        })?;
        let results = match p.eat("->") {
            true if p.peek("(") => p.list("(", ")", item)?,
            true => vec![(p.ty()?, Vec::new())],
            false => Vec::new(),
        };

        let types = |items: &[Item]| items.iter().map(|item| item.0).collect::<Vec<_>>();
        let attrs =
            |items: &[Item]| array_of_lists(&items.iter().map(|it| &it.1[..]).collect::<Vec<_>>());
        let ty = FunctionType::new(&types(&inputs), &types(&results));
        p.set_slot(signature.index(), Some(TypeAttr::new(*ty).into()));
        p.set_slot(argument_attrs.index(), attrs(&inputs));
        p.set_slot(result_attrs.index(), attrs(&results));
        p.set_entry_arguments(arguments);
        Ok(())
    }

    /// Writes the head.
    pub fn print<V, N, T: AttrKind + ?Sized, A, R>(
        p: &mut OpPrinter,
        visibility: AttrField<V>,
        name: AttrField<N>,
        signature: AttrField<T>,
        argument_attrs: AttrField<A>,
        result_attrs: AttrField<R>,
    ) {
        let (op, ir) = (p.op(), p.ir());
        let string = |attr: Option<Attr>| attr.and_then(Attr::cast::<StringAttr>);
        if let Some(word) = string(visibility.attr(op, ir)) {
            write!(p, "{} ", word.as_str());
        }
        string(name.attr(op, ir)).into_iter().for_each(|name| p.symbol_name(name));
        let ty = signature.attr(op, ir).and_then(Attr::cast::<Type>);
        let Some(ty) = ty.and_then(Type::cast::<FunctionType>) else { return };

        let item = |p: &mut OpPrinter, ty: Type, attrs: &[NamedAttr]| {
            p.ty(ty);
            p.entries_after(" ", attrs.iter().copied());
        };
        let arguments = op.regions(ir).first().map_or(&[][..], |body| body.arguments(ir));
        p.text("(");
        p.commas(ty.inputs().iter().enumerate(), |p, (index, &ty)| {
            let attrs = entries_at(argument_attrs.attr(op, ir), index);
            match arguments.get(index) {
                Some(&argument) => p.argument(argument, attrs),
                None => item(p, ty, attrs),
            }
        });
        p.text(")");

        let attrs = |index| entries_at(result_attrs.attr(op, ir), index);
        match ty.results() {
            [] => {}
            &[only] if attrs(0).is_empty() => {
                p.text(" -> ");
                p.result_types([only]);
            }
            results => {
                p.text(" -> (");
                p.commas(results.iter().enumerate(), |p, (index, &ty)| item(p, ty, attrs(index)));
                p.text(")");
            }
        }
    }
}
