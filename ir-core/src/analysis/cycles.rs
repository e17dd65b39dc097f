//! The strongly connected components of a directed graph, by Tarjan's depth-first search.
//!
//! The search keeps its own stack, since a chain of calls or blocks may be as long as the input.

/// Nodes that all reach each other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Component {
    /// The nodes, with those that the search reached last in front.
    pub members: Vec<usize>,
    /// Whether a path leads from a member back to itself.
    pub is_cyclic: bool,
}

/// The cycles of a graph whose nodes are numbered from 0.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cycles {
    /// All components. Each comes after those that it has an edge to.
    pub components: Vec<Component>,
    /// The targets of back edges. Every cycle goes through at least one of them.
    pub headers: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its position in the search's order, from 1; 0 until it is reached.
    number: usize,
    /// The least number that it reaches among the nodes that have no component yet.
    low_link: usize,
    is_on_path: bool,
    has_component: bool,
    is_header: bool,
}

impl Cycles {
    /// Analyses the graph in which node `n` has an edge to each of `successors[n]`.
    pub fn of(successors: &[Vec<usize>]) -> Self {
        let mut nodes = vec![Node::default(); successors.len()];
        let (mut components, mut unassigned, mut path) = (Vec::new(), Vec::new(), Vec::new());
        let mut count = 0;
        for root in 0..successors.len() {
            if nodes[root].number == 0 {
                path.push((root, successors[root].iter()));
            }
            while let Some((node, edges)) = path.last_mut() {
                let node = *node;
                if nodes[node].number == 0 {
                    count += 1;
                    nodes[node] =
                        Node { number: count, low_link: count, is_on_path: true, ..nodes[node] };
                    unassigned.push(node);
                }
                match edges.next() {
                    Some(&next) if nodes[next].number == 0 => {
                        path.push((next, successors[next].iter()));
                    }
                    Some(&next) if nodes[next].has_component => {}
                    Some(&next) => {
                        nodes[node].low_link = nodes[node].low_link.min(nodes[next].number);
                        nodes[next].is_header |= nodes[next].is_on_path;
                    }
                    None => {
                        path.pop();
                        nodes[node].is_on_path = false;
                        let Node { number, low_link, is_header, .. } = nodes[node];
                        if let Some(&(parent, _)) = path.last() {
                            nodes[parent].low_link = nodes[parent].low_link.min(low_link);
                        }
                        if low_link == number {
                            let start = unassigned.iter().rposition(|&it| it == node);
                            let members = unassigned.drain(start.unwrap_or_default()..);
                            let members: Vec<usize> = members.rev().collect();
                            members.iter().for_each(|&it| nodes[it].has_component = true);
                            components.push(Component { members, is_cyclic: is_header });
                        }
                    }
                }
            }
        }
        debug_assert!(unassigned.is_empty(), "each node is in a component");
        Self { components, headers: (0..nodes.len()).filter(|&it| nodes[it].is_header).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_come_after_their_successors() {
        let graph = [vec![1, 4], vec![2], vec![3, 1], vec![3], vec![2], vec![]];
        let Cycles { components, headers } = Cycles::of(&graph);
        let found: Vec<_> = components.iter().map(|it| (&it.members[..], it.is_cyclic)).collect();
        let expected: [(&[usize], bool); 5] =
            [(&[3], true), (&[2, 1], true), (&[4], false), (&[0], false), (&[5], false)];
        assert_eq!((found, headers), (expected.to_vec(), vec![1, 3]));
    }

    #[test]
    fn a_long_cycle_needs_no_deep_stack() {
        let graph: Vec<_> = (0..200_000).map(|node| vec![(node + 1) % 200_000]).collect();
        let Cycles { components, headers } = Cycles::of(&graph);
        assert_eq!((components.len(), headers), (1, vec![0]));
    }
}
