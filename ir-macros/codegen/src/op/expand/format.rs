//! An op's format as a table of `FormatElement`s.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;

use super::{Generator, index, local, near};
use crate::op::format::{Fields, Piece, PieceKind};
use crate::op::model::Role;

impl Generator<'_> {
    /// `None` where it is inherited.
    pub(super) fn syntax(&self) -> Option<TokenStream> {
        if let Some(format) = self.format {
            let elements = self.elements(&format.pieces);
            return Some(quote!(__d::OpForm::Format(#elements)));
        }
        if self.op.args.generic_syntax.is_present() {
            return Some(quote!(__d::OpForm::Generic));
        }
        let (op, core) = (&self.op.ident, self.core);
        let parse = quote_spanned!(near(op)=> <#op as #core::OpSyntax>::parse);
        let print = quote_spanned!(near(op)=> <#op as #core::OpSyntax>::print);
        let custom = quote!(__d::OpForm::Custom(#parse, |op, p| #print(#op(op), p)));
        self.op.args.custom_syntax.is_present().then_some(custom)
    }

    fn elements(&self, pieces: &[Piece]) -> TokenStream {
        let elements = pieces.iter().filter_map(|piece| self.element(piece));
        quote!(&[#(#elements),*])
    }

    /// `None` for what only a custom directive's functions see.
    fn element(&self, piece: &Piece) -> Option<TokenStream> {
        let variant = match &piece.kind {
            PieceKind::Literal(text) => quote!(Literal(#text)),
            PieceKind::Whitespace(space) => quote!(#space),
            PieceKind::Fields(fields) => self.fields_element(*fields, piece.is_qualified),
            PieceKind::Types(fields) => {
                let types = self.types(*fields);
                if piece.is_qualified {
                    quote!(QualifiedType(#types))
                } else {
                    quote!(Type(#types))
                }
            }
            PieceKind::Typed(field) => {
                let key = self.key(field);
                if field.is_value() {
                    quote!(TypedOperand(#key))
                } else {
                    quote!(TypedArgument(#key))
                }
            }
            PieceKind::Assign(arguments, operands) => {
                let (arguments, operands) = (self.key(arguments), self.key(operands));
                quote!(Assign(#arguments, #operands))
            }
            PieceKind::FunctionalType(inputs, results) => {
                let (inputs, results) = (self.types(*inputs), self.types(*results));
                quote!(FunctionalType(#inputs, #results))
            }
            PieceKind::AttrDict { keyword: false } => quote!(AttrDict),
            PieceKind::AttrDict { keyword: true } => quote!(AttrDictWithKeyword),
            PieceKind::PropDict => quote!(PropDict),
            PieceKind::Custom(directive, args) => self.custom(directive, args),
            PieceKind::Group(then, otherwise) => {
                let (then, otherwise) = (self.elements(then), self.elements(otherwise));
                quote!(Group(#then, #otherwise))
            }
            PieceKind::Oilist(clauses) => {
                let clauses = clauses.iter().map(|clause| self.elements(clause));
                quote!(Oilist(&[#(#clauses),*]))
            }
            PieceKind::Ref(_) | PieceKind::Code(_) => return None,
        };
        Some(if piece.is_anchor {
            quote!(__F::Anchor(&__F::#variant))
        } else {
            quote!(__F::#variant)
        })
    }

    fn fields_element(&self, fields: Fields, is_qualified: bool) -> TokenStream {
        let field = match fields {
            Fields::One(field) => field,
            Fields::All(Role::Region) => return quote!(Regions),
            Fields::All(Role::Successor) => return quote!(Successors),
            Fields::All(_) => return quote!(Operands),
        };
        let (key, index) = (self.constant(field), index(field));
        match field.role {
            _ if field.is_mixed() => quote!(Mixed(#key)),
            Role::Argument => quote!(Argument(#key)),
            Role::Attr if is_qualified => quote!(QualifiedAttr(#index)),
            Role::Attr => quote!(Attr(#index)),
            Role::Region => quote!(Region(#key)),
            Role::Successor => quote!(Successor(#key)),
            Role::Operand | Role::Result => quote!(Operand(#key)),
        }
    }

    fn types(&self, fields: Fields) -> TokenStream {
        match fields {
            Fields::One(field) => self.type_key(field),
            Fields::All(Role::Result) => quote!(__T::Results),
            Fields::All(_) => quote!(__T::Operands),
        }
    }

    fn custom(&self, directive: &Type, args: &[Piece]) -> TokenStream {
        let (elements, p) = (self.elements(args), local("p"));
        let keys: Vec<_> = args.iter().filter_map(|arg| self.custom_argument(arg)).collect();
        let span = near(directive);
        let parse = quote_spanned!(span=> <#directive>::parse(#p, #(#keys),*));
        let print = quote_spanned!(span=> <#directive>::print(#p, #(#keys),*));
        quote!(Custom(#elements, |#p| #parse, |#p| #print))
    }

    fn custom_argument(&self, arg: &Piece) -> Option<TokenStream> {
        match &arg.kind {
            PieceKind::Fields(Fields::One(field)) => Some(self.constant(field)),
            PieceKind::Types(fields) => Some(self.types(*fields)),
            PieceKind::Ref(inner) => self.custom_argument(inner),
            PieceKind::Code(code) => Some(quote!(#code)),
            _ => None,
        }
    }
}
