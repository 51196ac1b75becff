//! What the drop-in takes from the standard `tokenize` module, and its errors in that module's form.

use pylex::{Error, ErrorClass, Kind, Lexer, Mode, OutOfMemory, Target, Tokens, Warning};
use pyo3::PyTypeInfo;
use pyo3::exceptions::{PyImportError, PySyntaxError, PySyntaxWarning};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyInt;

use crate::capi::objects::integer;
use crate::capi::tuples::TupleClass;
use crate::errors::{error_class, no_memory};

pub struct Standard {
    /// For the running interpreter's version.
    pub lexer: Lexer,
    pub token_info: TupleClass,
    /// The number of each kind's generic kind.
    numbers: Vec<Py<PyAny>>,
    /// The integers that most columns are.
    integers: Vec<Py<PyAny>>,
    token_error: Py<PyAny>,
}

impl Standard {
    #[inline]
    pub fn get(py: Python) -> PyResult<&'static Self> {
        static STANDARD: PyOnceLock<Standard> = PyOnceLock::new();
        STANDARD.get_or_try_init(py, || Self::load(py))
    }

    fn load(py: Python) -> PyResult<Self> {
        let (module, version) = (py.import("tokenize")?, py.version_info());
        let target = format!("{}.{}", version.major, version.minor).parse::<Target>();
        let target = target.map_err(|error| PyImportError::new_err(error.to_string()))?;
        let number = |kind: &Kind| Ok(kind.generic().number(target).into_pyobject(py)?.unbind());
        Ok(Self {
            lexer: Lexer::new().mode(Mode::Tokenize).target(target),
            token_info: TupleClass::new(module.getattr("TokenInfo")?.cast_into()?)?,
            numbers: Kind::ALL.iter().map(number).collect::<PyResult<_>>()?,
            integers: (0..256).map(|value| PyInt::new(py, value).into_any().unbind()).collect(),
            token_error: module.getattr("TokenError")?.unbind(),
        })
    }

    #[inline]
    pub fn number<'py>(&self, py: Python<'py>, kind: Kind) -> Bound<'py, PyAny> {
        self.numbers[kind as usize].bind(py).clone()
    }

    #[inline]
    pub fn integer<'py>(&self, py: Python<'py>, value: usize) -> PyResult<Bound<'py, PyAny>> {
        self.integers
            .get(value)
            .map_or_else(|| integer(py, value as u64), |it| Ok(it.bind(py).clone()))
    }

    pub fn error(&self, py: Python, batch: &Tokens, error: &Error) -> PyErr {
        let (message, line, offset) = (error.kind.to_string(), error.line, error.offset);
        if error.class == ErrorClass::TokenError {
            return self.token_error(py, &message, line, offset);
        }
        if error.class == ErrorClass::MemoryError {
            return no_memory(OutOfMemory);
        }
        let text = batch.row(line);
        let details = (
            "<string>",
            line,
            offset,
            text.strip_suffix('\n').unwrap_or(text),
            py.None(),
            py.None(),
        );
        error_class(py, error.class)
            .and_then(|class| class.call1((message, details)))
            .map_or_else(|it| it, PyErr::from_value)
    }

    /// Issues a warning. If warnings are errors, CPython's tokenizer makes it one of its own.
    pub fn warn(&self, py: Python, warning: &Warning) -> PyResult<()> {
        let message = warning.kind.to_string();
        let arguments = (&message, PySyntaxWarning::type_object(py), "<string>", warning.line);
        match py.import("warnings")?.call_method1(intern!(py, "warn_explicit"), arguments) {
            Err(error) if error.is_instance_of::<PySyntaxWarning>(py) => {
                let message = message.replace("Such sequences will not work in the future. ", "");
                Err(self.token_error(py, &message, warning.line, warning.offset))
            }
            outcome => outcome.map(drop),
        }
    }

    /// The standard module cannot tell a plain `SyntaxError` of `readline` from its tokenizer's.
    #[cold]
    pub fn readline_error(&self, py: Python, error: PyErr) -> PyErr {
        let cause = error.value(py);
        if !cause.is_exact_instance_of::<PySyntaxError>() {
            return error;
        }
        let convert = || {
            let message = py.import("tokenize")?.call_method1(
                intern!(py, "_transform_msg"),
                (cause.getattr(intern!(py, "msg"))?,),
            )?;
            let place =
                (cause.getattr(intern!(py, "lineno"))?, cause.getattr(intern!(py, "offset"))?);
            self.token_error.bind(py).call1((message, place))
        };
        let converted = convert().map_or_else(|it| it, PyErr::from_value);
        converted.set_cause(py, None);
        converted
    }

    fn token_error(&self, py: Python, message: &str, line: usize, offset: usize) -> PyErr {
        self.token_error
            .bind(py)
            .call1((message, (line, offset)))
            .map_or_else(|it| it, PyErr::from_value)
    }
}
