//! Makes `ast` objects, children first, so that nothing recurses.

use std::borrow::Cow;

use foldhash::HashMap;
use pylex::Node;
use pylex::ast::{FieldValue, Location, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::classes::Classes;
use crate::capi::instances::instance_with;
use crate::capi::objects::{empty_list, float, imaginary, integer, signed};
use crate::errors::no_memory;
use crate::source::bytes_of;

/// Ctrl-C is looked for after this many nodes.
const PATIENCE: usize = 1 << 14;

type Object<'py> = Bound<'py, PyAny>;

pub struct Converter<'t, 'py> {
    py: Python<'py>,
    pub classes: &'static Classes,
    /// The objects that wait for their parents, by the number of the node from `first` on.
    made: Vec<Option<Object<'py>>>,
    first: usize,
    count: usize,
    /// Each name is made once, and so is each line's number while that line is near.
    names: HashMap<&'t str, Object<'py>>,
    lines: [Option<(usize, Object<'py>)>; 16],
}

impl<'t, 'py> Converter<'t, 'py> {
    pub fn new(py: Python<'py>, tree: &pylex::Tree) -> PyResult<Self> {
        tree.tokens().index_rows().map_err(no_memory)?;
        let classes = Classes::get(py, tree.tokens().target())?;
        let (made, first, count, names, lines) = Default::default();
        Ok(Self { py, classes, made, first, count, names, lines })
    }

    /// The object for `root`. `each` sees that of every node, children first.
    pub fn convert(
        &mut self,
        root: Node<'t>,
        mut each: impl FnMut(Node<'t>, &Object<'py>),
    ) -> PyResult<Object<'py>> {
        self.first = root.ids().start;
        let more = root.ids().len().saturating_sub(self.made.len());
        self.made.try_reserve_exact(more).map_err(|it| no_memory(it.into()))?;
        self.made.resize(self.made.len() + more, None);
        for node in root.nodes() {
            let object = self.node(node)?;
            each(node, &object);
            self.made[node.id() - self.first] = Some(object);
            self.count += 1;
            if self.count.is_multiple_of(PATIENCE) {
                self.py.check_signals()?;
            }
        }
        self.value(FieldValue::Node(root))
    }

    #[inline]
    fn node(&mut self, node: Node<'t>) -> PyResult<Object<'py>> {
        let (py, classes, kind) = (self.py, self.classes, node.kind());
        let class = classes.of(kind).ok_or_else(|| {
            PyValueError::new_err(format!("this interpreter's ast module has no {kind}"))
        })?;
        let attributes = class.template.bind(py).copy()?;
        for (field, name) in &class.fields {
            match node.get(*field) {
                None | Some(FieldValue::None) => {}
                Some(value) => attributes.set_item(name, self.value(value)?)?,
            }
        }
        if kind.is_located() {
            let Location { lineno, col_offset, end_lineno, end_col_offset } = node.location();
            let [line, column, end_line, end_column] = &classes.positions;
            attributes.set_item(line, self.line(lineno)?)?;
            attributes.set_item(column, integer(py, col_offset as u64)?)?;
            attributes.set_item(end_line, self.line(end_lineno)?)?;
            attributes.set_item(end_column, integer(py, end_col_offset as u64)?)?;
        }
        instance_with(class.class.bind(py), &attributes)
    }

    #[inline]
    fn value(&mut self, value: FieldValue<'t>) -> PyResult<Object<'py>> {
        let py = self.py;
        Ok(match value {
            FieldValue::Node(node) => {
                self.made[node.id() - self.first].take().expect("children come first")
            }
            FieldValue::List(items) => return self.list(items),
            FieldValue::Text(Cow::Borrowed(name)) => match self.names.get(name) {
                Some(known) => known.clone(),
                None => {
                    self.names.try_reserve(1).map_err(|it| no_memory(it.into()))?;
                    self.names.entry(name).or_insert(text(py, name)?).clone()
                }
            },
            FieldValue::Text(name) => text(py, &name)?,
            FieldValue::Int(number) => signed(py, number)?,
            FieldValue::Constant(value) => constant(py, value)?,
            FieldValue::Symbol(symbol) => self.classes.symbols[symbol.index()].bind(py).clone(),
            _ => py.None().into_bound(py),
        })
    }

    fn list(&mut self, items: pylex::ast::FieldItems<'t>) -> PyResult<Object<'py>> {
        let list = empty_list(self.py)?;
        for item in items {
            list.append(self.value(item)?)?;
        }
        Ok(list.into_any())
    }

    #[inline]
    fn line(&mut self, number: usize) -> PyResult<&Object<'py>> {
        let slot = &mut self.lines[number % 16];
        if slot.as_ref().is_none_or(|known| known.0 != number) {
            *slot = Some((number, integer(self.py, number as u64)?));
        }
        Ok(&slot.as_ref().expect("it has just been filled").1)
    }
}

/// Unlike `PyString::new`, it does not panic if there is no memory.
fn text<'py>(py: Python<'py>, text: &str) -> PyResult<Object<'py>> {
    PyString::from_bytes(py, text.as_bytes()).map(Bound::into_any)
}

fn constant<'py>(py: Python<'py>, value: Value) -> PyResult<Object<'py>> {
    match value {
        Value::Ellipsis => Ok(py.Ellipsis().into_bound(py)),
        Value::Bool(value) => value.into_bound_py_any(py),
        Value::Int(value) => integer(py, value),
        Value::BigInt(value) => {
            let bytes = bytes_of(py, &value.to_bytes_be())?;
            py.get_type::<pyo3::types::PyInt>().call_method1(intern!(py, "from_bytes"), (bytes,))
        }
        Value::Float(value) => float(py, value),
        Value::Imaginary(value) => imaginary(py, value),
        Value::Str(value) => text(py, &value),
        Value::CodePoints(codes) => {
            let bytes = Vec::from_iter(codes.into_iter().flat_map(u32::to_le_bytes));
            bytes_of(py, &bytes)?
                .call_method1(intern!(py, "decode"), ("utf-32-le", "surrogatepass"))
        }
        Value::Bytes(bytes) => bytes_of(py, &bytes).map(Bound::into_any),
        _ => Ok(py.None().into_bound(py)),
    }
}
