//! A typed view for each kind of node, generated from `Grammar/Python.asdl`.

use std::borrow::Cow;
use std::ops::Deref;

use super::fields::FieldValue;
use super::literal::Value;
use super::node::Node;
use super::schema::symbols::*;
use super::schema::{Field, NodeKind};

/// A node of one kind, with a method for each of its fields. It derefs to its [`Node`].
pub trait Typed<'t>: Copy + Deref<Target = Node<'t>> {
    /// The kind.
    const KIND: NodeKind;

    /// The node as this type, if it is of that kind.
    fn cast(node: Node<'t>) -> Option<Self>;
}

/// The items of a field that is a list.
pub trait Items<T>: ExactSizeIterator<Item = T> + Clone {}

impl<T, I: ExactSizeIterator<Item = T> + Clone> Items<T> for I {}

impl<'t> Node<'t> {
    /// The node with the typed fields of `T`, if it is of that kind.
    #[inline]
    pub fn cast<T: Typed<'t>>(self) -> Option<T> {
        T::cast(self)
    }

    /// As [`Self::of_kind`], with the typed fields of that kind.
    #[inline]
    pub fn all<T: Typed<'t>>(self) -> impl DoubleEndedIterator<Item = T> + Clone {
        self.of_kind(T::KIND).filter_map(T::cast)
    }
}

#[inline]
fn optional<'t, T>(
    read: impl Fn(FieldValue<'t>) -> Option<T> + Clone,
) -> impl Fn(FieldValue<'t>) -> Option<T> + Clone {
    read
}

#[inline]
fn required<'t, T>(
    read: impl Fn(FieldValue<'t>) -> Option<T> + Clone,
) -> impl Fn(FieldValue<'t>) -> T + Clone {
    move |value| read(value).expect("the grammar fills each field as the schema says")
}

macro_rules! view {
    (#[$doc:meta] $name:ident) => {
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name<'t>(Node<'t>);

        impl<'t> Typed<'t> for $name<'t> {
            const KIND: NodeKind = NodeKind::$name;

            #[inline]
            fn cast(node: Node<'t>) -> Option<Self> {
                (node.kind() == Self::KIND).then_some(Self(node))
            }
        }

        impl<'t> Deref for $name<'t> {
            type Target = Node<'t>;

            #[inline]
            fn deref(&self) -> &Node<'t> {
                &self.0
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/views.rs"));
