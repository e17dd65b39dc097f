//! The order in which functions are analysed: callees first.

/// Functions that call each other, by index, callees first as far as that can be.
pub(crate) struct Component {
    pub members: Vec<usize>,
    pub is_recursive: bool,
}

/// The strongly connected components of the graph with the edges `callees`, in rounds. A component
/// calls only itself and those of earlier rounds.
pub(crate) fn rounds(callees: &[Vec<usize>]) -> Vec<Vec<Component>> {
    let mut graph = petgraph::Graph::<(), (), petgraph::Directed, usize>::default();
    let nodes: Vec<_> = callees.iter().map(|_| graph.add_node(())).collect();
    for (caller, list) in callees.iter().enumerate() {
        list.iter().for_each(|&callee| _ = graph.add_edge(nodes[caller], nodes[callee], ()));
    }
    let mut rounds: Vec<Vec<Component>> = Vec::new();
    let mut next_round = vec![0; callees.len()];
    // Unlike petgraph's Tarjan, this one does not recurse.
    for component in petgraph::algo::kosaraju_scc(&graph) {
        let members: Vec<usize> = component.into_iter().map(|node| node.index()).collect();
        let called = || members.iter().flat_map(|&member| &callees[member]);
        let round = called().map(|&callee| next_round[callee]).max().unwrap_or(0);
        let is_recursive = members.len() > 1 || called().any(|&callee| callee == members[0]);
        members.iter().for_each(|&member| next_round[member] = round + 1);
        if rounds.len() == round {
            rounds.push(Vec::new());
        }
        rounds[round].push(Component { members, is_recursive });
    }
    rounds
}
