//! The order of a value's uses, where it is not the usual one: from the last in the file to the first.

use std::cmp::Reverse;

use super::cursor::Cursor;
use crate::data::diagnostic::{Error, Result};
use crate::ensure;
use crate::ir::storage::{Ir, Value};

/// For each use in the usual order, the place where it goes. An empty one moves none.
#[derive(Default)]
pub(super) struct Order {
    numbers: Vec<u64>,
    /// Whether only the uses that move are listed, each as its new and its usual place.
    has_pairs: bool,
}

/// Takes the orders for some of `count` values, each with its index among them.
pub(super) fn use_orders(cursor: &mut Cursor<'_>, count: usize) -> Result<Vec<(usize, Order)>> {
    let listed = if count > 1 { cursor.number()? } else { 1 };
    let mut orders = Vec::new();
    for _ in 0..listed {
        let index = if count > 1 { cursor.number()? } else { 0 };
        ensure!(index < count as u64, "there is no value number {index} to order the uses of");
        let (length, has_pairs) = cursor.flagged()?;
        let numbers = (0..length).map(|_| cursor.number()).collect::<Result<_>>()?;
        orders.push((index as usize, Order { numbers, has_pairs }));
    }
    orders.sort_by_key(|order| order.0);
    ensure!(orders.is_sorted_by(|a, b| a.0 < b.0), "the uses of a value are ordered twice");
    Ok(orders)
}

impl Order {
    pub fn apply(self, value: Value, ir: &mut Ir) -> Result {
        // The ops were created in the order of the file, so their ids have that order.
        let mut uses: Vec<_> = value.uses(ir).collect();
        uses.sort_unstable_by_key(|&it| Reverse(it));
        let wrong = || {
            Error::new(format!("an order of uses does not fit the {} that there are", uses.len()))
        };
        let mut places: Vec<u64> = (0..uses.len() as u64).collect();
        if self.has_pairs {
            let (pairs, []) = self.numbers.as_chunks() else { return Err(wrong()) };
            for &[new, usual] in pairs {
                *usize::try_from(usual)
                    .ok()
                    .and_then(|it| places.get_mut(it))
                    .ok_or_else(wrong)? = new;
            }
        } else if !self.numbers.is_empty() {
            places = self.numbers;
        }
        let mut placed: Vec<_> = places.iter().copied().zip(uses.iter().copied()).collect();
        placed.sort_unstable();
        if places.len() != uses.len() || !placed.iter().map(|it| it.0).eq(0..uses.len() as u64) {
            return Err(wrong());
        }
        ir.order_uses(placed.into_iter().map(|it| it.1));
        Ok(())
    }
}
