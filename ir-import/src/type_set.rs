//! A set of types in terms of `ir-core`'s constraints, simplified as it is built.

use std::fmt;
use std::rc::Rc;

/// The marker for a tensor or a vector, which `ir-core` spells only as a part of `Like`.
pub(crate) const VALUE_CONTAINER: &str = "TensorOrVector";

/// The constraints that the macros know to admit one type.
pub(crate) const EXACT: &str = "Index I1 I8 I16 I32 I64 BF16 F16 F32 F64";

/// Each container, with the next wider one.
const WIDER: [(&str, &str); 9] = [
    ("RankedTensor", "Tensor"),
    ("Tensor", VALUE_CONTAINER),
    ("FixedVector", "Vector"),
    ("ScalableVector", "Vector"),
    ("Vector", VALUE_CONTAINER),
    (VALUE_CONTAINER, "Shaped"),
    ("StridedMemRef", "MemRef"),
    ("MemRef", "AnyMemRef"),
    ("AnyMemRef", "Shaped"),
];

fn is_within(narrow: &str, wide: &str) -> bool {
    narrow == wide || WIDER.iter().any(|&(from, to)| from == narrow && is_within(to, wide))
}

#[derive(Clone, PartialEq)]
pub(crate) enum TypeSet {
    Any,
    /// A constraint that admits one type.
    Exact(String),
    /// Any other that has no parameters.
    Marker(String),
    /// The handle of one of the dialect's types that has parameters. Formats leave out its name.
    Handle(String),
    /// `Tensor<E>` and its kin.
    Container(&'static str, Box<Self>),
    /// `Rank<C, N>` and its kin.
    Shape(&'static str, Option<u32>, Box<Self>),
    Or(Vec<Self>),
    And(Vec<Self>),
    Not(Box<Self>),
    Alias {
        name: String,
        meaning: Rc<Self>,
        is_widened: bool,
    },
}

use TypeSet::{Alias, And, Any, Container, Exact, Handle, Marker, Not, Or, Shape};

impl TypeSet {
    pub fn container(name: &'static str) -> Self {
        Container(name, Any.into())
    }

    pub fn shape(name: &'static str, number: Option<u32>) -> Self {
        Shape(name, number, Self::container("Shaped").into())
    }

    pub fn or(sets: Vec<Self>) -> Self {
        if let [scalar, Container(VALUE_CONTAINER, element)] = &sets[..]
            && **element == *scalar
        {
            return Container("Like", element.clone());
        }
        let mut all = Vec::new();
        for set in
            sets.into_iter().flat_map(|set| if let Or(inner) = set { inner } else { vec![set] })
        {
            if !all.contains(&set) {
                all.push(set);
            }
        }
        if all == [Self::container("RankedTensor"), Marker("UnrankedTensorType".into())] {
            return Self::container("Tensor");
        }
        match all.len() {
            0 => Not(Any.into()),
            1 => all.remove(0),
            _ if all.contains(&Any) => Any,
            _ => Or(all),
        }
    }

    /// Merges the containers among `sets`, and puts what is known of the shape around the first.
    pub fn and(mut sets: Vec<Self>) -> Self {
        let (mut parts, mut shapes) = (Vec::<Self>::new(), Vec::new());
        sets.reverse();
        while let Some(set) = sets.pop() {
            match set {
                Any => {}
                And(inner) => sets.extend(inner.into_iter().rev()),
                Shape(name, number, inner) => {
                    shapes.push((name, number));
                    sets.push(*inner);
                }
                _ if parts.iter_mut().any(|part| part.absorb(&set)) => {}
                _ => parts.push(set),
            }
        }
        let shaped = Self::container("Shaped");
        if parts.iter().any(|part| *part != shaped && part.is_always("Shaped")) {
            parts.retain(|part| *part != shaped);
        }
        let Some(first) = parts.first_mut() else { return Any };
        if let Container(name @ "Tensor", _) = first
            && !shapes.is_empty()
        {
            *name = "RankedTensor";
        }
        let is_ranked = ["RankedTensor", "MemRef", "Vector"].iter().any(|it| first.is_always(it));
        shapes.sort_unstable();
        shapes.dedup();
        for &(name, number) in &shapes {
            if (name, number) != ("MinRank", Some(0)) || !(is_ranked || shapes.len() > 1) {
                *first = Shape(name, number, first.clone().into());
            }
        }
        if parts.len() == 1 { parts.remove(0) } else { And(parts) }
    }

    /// Narrows this set to `other` as well, if one constraint can say both.
    fn absorb(&mut self, other: &Self) -> bool {
        match (&mut *self, other) {
            (Container(ours, element), Container(theirs, more))
                if *ours != "Like" && (is_within(ours, theirs) || is_within(theirs, ours)) =>
            {
                *ours = if is_within(ours, theirs) { ours } else { theirs };
                **element = Self::and(vec![(**element).clone(), (**more).clone()]);
                true
            }
            (ours, theirs) => ours == theirs,
        }
    }

    /// Whether each of its types is in that container.
    pub fn is_always(&self, container: &str) -> bool {
        match self {
            Container(name, _) => is_within(name, container),
            Marker(name) if name == "UnrankedMemRefType" => is_within("AnyMemRef", container),
            Marker(name) if name == "UnrankedTensorType" => is_within("Tensor", container),
            Shape(.., inner) => inner.is_always(container),
            Or(all) => all.iter().all(|it| it.is_always(container)),
            And(all) => all.iter().any(|it| it.is_always(container)),
            Alias { meaning, .. } => meaning.is_always(container),
            _ => false,
        }
    }

    /// Whether each of its types is one of MLIR's own tensors, vectors and memrefs. A set that only
    /// asks for a shape or an element is not: in MLIR, a dialect's type may have those too.
    pub fn is_builtin_container(&self) -> bool {
        match self {
            Shape(.., inner) => inner.is_builtin_container(),
            Or(all) => all.iter().all(Self::is_builtin_container),
            And(all) => all.iter().any(Self::is_builtin_container),
            Alias { meaning, .. } => meaning.is_builtin_container(),
            _ => self.is_always(VALUE_CONTAINER) || self.is_always("AnyMemRef"),
        }
    }

    /// Whether it may have one of the types with these handles, or `unknown` C++ may have admitted
    /// such a type.
    pub fn may_have(&self, handles: &[String], unknown: bool) -> bool {
        match self {
            Any | Not(_) => !handles.is_empty(),
            Exact(name) | Marker(name) | Handle(name) => handles.contains(name),
            Container(..) | Shape(..) => false,
            Or(all) => all.iter().any(|it| it.may_have(handles, unknown)),
            And(all) => all.iter().all(|it| it.may_have(handles, unknown)),
            Alias { meaning, .. } => {
                (unknown && **meaning == Any) || meaning.may_have(handles, unknown)
            }
        }
    }

    /// Whether it may have a type with a dynamic shape.
    pub fn may_be_dynamic(&self) -> bool {
        match self {
            Any | Not(_) => true,
            Shape("StaticShape", ..) => false,
            Shape(.., inner) => inner.may_be_dynamic(),
            Container(name, _) => *name != "ComplexOf" && !is_within(name, "Vector"),
            Or(all) => all.iter().any(Self::may_be_dynamic),
            And(all) => all.iter().all(Self::may_be_dynamic),
            Alias { meaning, .. } => meaning.may_be_dynamic(),
            _ => self.is_always("Shaped"),
        }
    }

    /// The constraint from which it has its handle, and from which it knows its type or kind.
    pub fn leader(&self) -> &Self {
        match self {
            And(all) => all[0].leader(),
            Alias { meaning, .. } => meaning.leader(),
            _ => self,
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.leader(), Exact(_))
    }

    /// Whether one of its aliases admits more than ODS does.
    pub fn is_widened(&self) -> bool {
        match self {
            Container(_, inner) | Shape(.., inner) | Not(inner) => inner.is_widened(),
            Or(all) | And(all) => all.iter().any(Self::is_widened),
            Alias { is_widened, .. } => *is_widened,
            _ => false,
        }
    }

    /// The first name in it that tells it from others of its class.
    pub fn first_name(&self) -> &str {
        match self {
            Any => "",
            Exact(name) | Marker(name) | Handle(name) | Alias { name, .. } => name,
            Container(_, inner) | Shape(.., inner) | Not(inner) => inner.first_name(),
            Or(all) | And(all) => {
                all.iter().map(Self::first_name).find(|it| !it.is_empty()).unwrap_or("")
            }
        }
    }
}

/// `AnyOf<(..)>`, nested if there are more than it takes.
pub(crate) fn any_of(names: &[String]) -> String {
    const MOST: usize = 12;
    match names {
        [only] => only.clone(),
        _ if names.len() > MOST => any_of(&names.chunks(MOST).map(any_of).collect::<Vec<_>>()),
        _ => format!("AnyOf<({})>", names.join(", ")),
    }
}

impl fmt::Display for TypeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Any => f.write_str("AnyType"),
            Exact(name) | Marker(name) | Handle(name) | Alias { name, .. } => f.write_str(name),
            Container(VALUE_CONTAINER, element) => {
                write!(f, "Or<Tensor<{element}>, Vector<{element}>>")
            }
            Container("ComplexOf", element) if **element == Any => f.write_str("ComplexType"),
            Container(name @ ("FixedVector" | "ScalableVector" | "StridedMemRef"), element) => {
                write!(f, "{name}<{element}>")
            }
            Container(name, element) if **element == Any => f.write_str(name),
            Container(name, element) => write!(f, "{name}<{element}>"),
            Shape(name, Some(number), inner) => write!(f, "{name}<{inner}, {number}>"),
            Shape(name, None, inner) => write!(f, "{name}<{inner}>"),
            Or(all) if let [a, b] = &all[..] => write!(f, "Or<{a}, {b}>"),
            Or(all) => f.write_str(&any_of(&all.iter().map(Self::to_string).collect::<Vec<_>>())),
            And(all) => {
                let nest = |rest, first| format!("And<{first}, {rest}>");
                f.write_str(&all.iter().rev().map(Self::to_string).reduce(nest).unwrap_or_default())
            }
            Not(inner) => write!(f, "Not<{inner}>"),
        }
    }
}
