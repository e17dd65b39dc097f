//! The functions whose signatures can change, and the edits that both passes make.

use ir_core::SubElement;
use ir_core::analysis::CallGraph;
use ir_core::descriptor::{Arity, ValueDef};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

/// A function with a body, that is named by nothing but `calls`.
pub(crate) struct Called {
    pub function: Box<dyn FunctionLike>,
    pub calls: Vec<Op>,
    pub returns: Vec<Op>,
}

/// Such functions in `scope` as `pick` accepts, callees first.
pub(crate) fn functions(
    scope: Op,
    ir: &Ir,
    pick: impl Fn(&dyn FunctionLike) -> bool,
) -> Vec<Called> {
    let has_table = |op: Op| op.parent_op(ir).is_some_and(|it| it.has_trait::<SymbolTable>(ir));
    let inner = scope.walk(ir).skip(1).filter_map(|op| op.interface::<dyn FunctionLike>(ir));
    let candidates = inner.filter(|it| !it.is_declaration(ir) && has_table(it.op()) && pick(&**it));
    let mut all: Vec<Option<Called>> = Vec::new();
    let mut indices = FxHashMap::default();
    for function in candidates {
        let returns: Vec<Op> = function.body_region(ir).exits(ir).collect();
        let is_return = |op: &Op| {
            op.has_trait::<ReturnLike>(ir)
                && is_list(op.def(ir).decl().operands)
                && op.operand_types(ir).eq(function.signature(ir).results().iter().copied())
        };
        if returns.iter().all(is_return) {
            indices.insert(function.op(), all.len());
            all.push(Some(Called { function, calls: Vec::new(), returns }));
        }
    }
    if all.is_empty() {
        return Vec::new();
    }

    let ops: Vec<Op> = all.iter().flatten().map(|called| called.function.op()).collect();
    let (mut callees, mut references) = (vec![Vec::new(); all.len()], FxHashMap::default());
    for op in scope.walk(ir) {
        let mut target = argument_field(op, ir)
            .and_then(|_| op.interface::<dyn CallLike>(ir))
            .map(|call| call.target(ir));
        for attr in op.attrs(ir) {
            for &name in &*references.entry(attr.value).or_insert_with(|| names_in(attr.value)) {
                let Some(callee) = op.resolve_symbol(ir, name) else { continue };
                let Some(&index) = indices.get(&callee) else { continue };
                match (&mut all[index], target.take_if(|it| *it == Callee::Symbol(name))) {
                    (Some(called), Some(_)) => called.calls.push(op),
                    (other, _) => *other = None,
                }
                if let Some(&caller) = op.ancestors(ir).find_map(|it| indices.get(&it)) {
                    callees[caller].push(callee);
                }
            }
        }
    }
    let graph = CallGraph::new(ops, |index, _| std::mem::take(&mut callees[index]));
    graph.bottom_up().filter_map(|index| all[index].take()).collect()
}

fn names_in(attr: Attr) -> Vec<SymbolRefAttr> {
    let name = |element| match element {
        SubElement::Attr(attr) => attr.cast::<SymbolRefAttr>(),
        _ => None,
    };
    attr.walk().filter_map(name).collect()
}

fn is_list(fields: &[ValueDef]) -> bool {
    matches!(fields, [field] if field.arity == Arity::Variadic)
}

/// The field with the arguments of `op`, if it is a call that can take more and give less.
fn argument_field(op: Op, ir: &Ir) -> Option<OperandField> {
    let (range, decl) = (op.interface::<dyn CallLike>(ir)?.argument_range(ir), op.def(ir).decl());
    let lists = (0..).zip(decl.operands).filter(|(_, it)| it.arity == Arity::Variadic);
    let field = lists.map(|it| OperandField(it.0)).find(|it| it.range(op, ir) == range);
    field.filter(|_| is_list(decl.results) && op.regions(ir).is_empty())
}

/// The arguments of one of [`Called::calls`].
pub(super) fn arguments(call: Op, ir: &Ir) -> Vec<Value> {
    argument_field(call, ir).map_or(Vec::new(), |field| field.values(call, ir).to_vec())
}

/// The items for which there is no substitute.
fn kept<T, S>(items: impl IntoIterator<Item = T>, substitutes: &[Option<S>]) -> Vec<T> {
    items.into_iter().zip(substitutes).filter(|it| it.1.is_none()).map(|it| it.0).collect()
}

/// Makes `call` take `more` arguments, and give only the results that have no substitute.
pub(crate) fn rebuild_call(call: Op, more: &[Value], substitutes: &[Option<Value>], ir: &mut Ir) {
    let Some(field) = argument_field(call, ir) else { return };
    let rw = &mut Rewriter::before(ir, call);
    let state = OpState::like(call, rw).results(kept(call.result_types(rw), substitutes));
    let (new, arguments) = (rw.create(state), [field.values(call, rw), more].concat());
    field.set(new, rw, &arguments);
    let list = |name, ir: &Ir| Some(call.attr(ir, name)?.cast::<ArrayAttr>()?.elements().to_vec());
    if let Some(mut attrs) = list("arg_attrs", rw) {
        attrs.resize(arguments.len(), DictionaryAttr::from_iter([] as [NamedAttr; 0]).into());
        new.set_attr(rw, "arg_attrs", ArrayAttr::new(&attrs));
    }
    if let Some(attrs) = list("res_attrs", rw) {
        new.set_attr(rw, "res_attrs", ArrayAttr::new(&kept(attrs, substitutes)));
    }
    let mut results = new.results(rw).iter().copied();
    let values: Vec<Value> =
        substitutes.iter().filter_map(|it| it.or_else(|| results.next())).collect();
    rw.replace(call, values);
}

impl Called {
    /// Takes the results that have a substitute out of the function and its returns. The signature
    /// gets the arguments that the body has now.
    pub fn drop_results<S>(&self, substitutes: &[Option<S>], ir: &mut Ir) {
        let function = &self.function;
        for &op in &self.returns {
            let values = kept(op.operands(ir).iter().copied(), substitutes);
            OperandField(0).set(op, ir, &values);
        }
        let attrs = kept((0..).map(|index| function.result_attrs(ir, index)), substitutes);
        let results = kept(function.signature(ir).results().iter().copied(), substitutes);
        let inputs: Vec<Type> =
            function.body_region(ir).arguments(ir).iter().map(|it| it.ty(ir)).collect();
        function.set_result_attrs(ir, &attrs);
        function.set_signature(ir, FunctionType::new(&inputs, &results));
    }
}
