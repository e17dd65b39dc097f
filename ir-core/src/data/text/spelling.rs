//! Chooses a spelling of a dialect's type or attribute that is read back as the same one.
//!
//! A format can be right for most instances and wrong for some. With `$first `` ($second^)?`, the
//! parameters 1 and 2 are written `12`. So the first time that an instance is printed, its forms are
//! [rehearsed](super::rehearsal) from the shortest on, and the first that passes is remembered.
//!
//! The answer holds wherever the instance stands with its name, since the parser never reads past
//! the end of such a symbol. Without its name it has no such end, so that text is rehearsed again as
//! a part of the op, type or attribute around it.

use std::cell::RefCell;

use super::Printer;
use super::definitions::Aliasable;
use super::dialect_symbol::group_length;
use super::print_element::Style;
use crate::data::param::SubElement;
use crate::intern::lock;
use crate::ir::context::Context;
use crate::stack::MAX_DEPTH;

/// How an instance is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spelling {
    pub(super) form: Form,
    /// Whether its `!dialect.name` or `#dialect.name` can be left out.
    pub(super) may_strip: bool,
    /// Whether its angle brackets pair up, so that the end of a symbol around it can be found.
    pub(super) is_balanced: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Declared,
    /// As declared, but with [`Printer::is_careful`].
    Careful,
    /// See [`generic_symbol`](super::generic_symbol).
    Generic,
}

const AS_DECLARED: Spelling =
    Spelling { form: Form::Declared, may_strip: true, is_balanced: false };

thread_local! {
    /// The spellings on trial. A verifier that shows its instance in a message finds it here too.
    static ON_TRIAL: RefCell<Vec<(SubElement, Spelling)>> = const { RefCell::new(Vec::new()) };
}

impl Printer {
    /// The spelling depends on which of the parts are aliases, so it is remembered apart for local
    /// scope, and for each file in which dialects name aliases.
    pub(super) fn spelling<H: Aliasable>(&self, instance: H) -> Spelling {
        let element = instance.into();
        let remembered = &instance.node().spellings[usize::from(self.options().local_scope)];
        let known = match &self.namers {
            None => remembered.get().copied(),
            Some(namers) => lock(&namers.spellings).get(&element).copied(),
        };
        let on_trial =
            || ON_TRIAL.with_borrow(|all| Some(all.iter().find(|it| it.0 == element)?.1));
        known.or_else(on_trial).unwrap_or_else(|| {
            let spelling = self.choose_spelling(instance);
            match &self.namers {
                None => _ = remembered.set(spelling),
                Some(namers) => _ = lock(&namers.spellings).insert(element, spelling),
            }
            spelling
        })
    }

    /// An instance that is invalid, or nests too deeply, is read in no form and stays as declared.
    fn choose_spelling<H: Aliasable>(&self, instance: H) -> Spelling {
        if instance.node().depth as usize > MAX_DEPTH {
            return AS_DECLARED;
        }
        let passed = |form| Some((form, self.rehearse(instance, form, Style::Full)?));
        let forms = [Form::Declared, Form::Careful, Form::Generic];
        let Some((form, text)) = forms.into_iter().find_map(passed) else { return AS_DECLARED };
        Spelling {
            form,
            may_strip: form != Form::Generic
                && self.rehearse(instance, form, Style::Stripped).is_some(),
            is_balanced: group_length(format!("<{text}>").as_bytes()) == Some(text.len() + 2),
        }
    }

    /// The text of `instance` in this form, if it is read back.
    fn rehearse<H: Aliasable>(&self, instance: H, form: Form, style: Style) -> Option<String> {
        struct Trial;
        impl Drop for Trial {
            fn drop(&mut self) {
                ON_TRIAL.with_borrow_mut(Vec::pop);
            }
        }

        ON_TRIAL
            .with_borrow_mut(|all| all.push((instance.into(), Spelling { form, ..AS_DECLARED })));
        let (_trial, mut printer) = (Trial, self.understudy());
        printer.without_alias(instance.into(), style);
        let rehearsal = printer.into_rehearsal();
        let passes = rehearsal.passes(&Context::empty(), |mut p| {
            let read = match style {
                Style::Stripped => H::parse_stripped(&mut p, instance.node().def),
                _ => H::parse(&mut p),
            };
            read.is_ok_and(|read| read == instance) && p.at_end()
        });
        passes.then_some(rehearsal.text)
    }
}
