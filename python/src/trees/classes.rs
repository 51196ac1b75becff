//! The running interpreter's node classes, looked up once.

use pylex::Target;
use pylex::ast::{Field, NodeKind, Symbol};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyType};

const POSITIONS: [&str; 4] = ["lineno", "col_offset", "end_lineno", "end_col_offset"];

pub struct Classes {
    /// By kind. An older interpreter lacks some.
    nodes: Vec<Option<NodeClass>>,
    /// By index. All trees share them, as CPython's do.
    pub symbols: Vec<Py<PyAny>>,
    pub positions: [Py<PyString>; 4],
}

pub struct NodeClass {
    pub class: Py<PyType>,
    pub fields: Vec<(Field, Py<PyString>)>,
    /// What a node's `__dict__` starts as a copy of, with None for each attribute.
    pub template: Py<PyDict>,
}

impl Classes {
    /// With the fields that `target` has, besides the interpreter's own.
    pub fn get(py: Python<'_>, target: Target) -> PyResult<&'static Self> {
        static ALL: [PyOnceLock<Classes>; Target::ALL.len()] = [const { PyOnceLock::new() }; _];
        ALL[target as usize].get_or_try_init(py, || Self::look_up(py, target))
    }

    #[inline]
    pub fn of(&self, kind: NodeKind) -> Option<&NodeClass> {
        self.nodes[kind as usize].as_ref()
    }

    fn look_up(py: Python, target: Target) -> PyResult<Self> {
        let (standard, ours) = (py.import("_ast")?, py.import("pylex._nodes")?);
        let class_of = |&kind: &NodeKind| {
            let class = match kind {
                NodeKind::Error => ours.getattr_opt("ErrorNode")?,
                _ => standard.getattr_opt(kind.name())?,
            };
            class.map(|class| NodeClass::new(class.cast_into()?, kind, target, &ours)).transpose()
        };
        let symbol = |it: Symbol| standard.getattr(it.name())?.call0().map(Bound::unbind);
        Ok(Self {
            nodes: NodeKind::ALL.iter().map(class_of).collect::<PyResult<_>>()?,
            symbols: Symbol::all().map(symbol).collect::<PyResult<_>>()?,
            positions: POSITIONS.map(|name| PyString::intern(py, name).unbind()),
        })
    }
}

impl NodeClass {
    fn new(
        class: Bound<PyType>,
        kind: NodeKind,
        target: Target,
        ours: &Bound<PyModule>,
    ) -> PyResult<Self> {
        let own: Vec<String> = class.getattr("_fields")?.extract()?;
        let is_wanted = |field: &Field| {
            own.iter().any(|name| name == field.name())
                || kind.fields(target).any(|it| it == *field)
        };
        let fields =
            Vec::from_iter(kind.fields(Target::ALL[Target::ALL.len() - 1]).filter(is_wanted));
        let names = fields.iter().map(|field| field.name());
        let names =
            Vec::from_iter(names.chain(POSITIONS.into_iter().filter(|_| kind.is_located())));
        let named = |field: Field| (field, PyString::intern(class.py(), field.name()).unbind());
        Ok(Self {
            template: ours.call_method1("template", (names,))?.cast_into::<PyDict>()?.unbind(),
            fields: fields.into_iter().map(named).collect(),
            class: class.unbind(),
        })
    }
}
