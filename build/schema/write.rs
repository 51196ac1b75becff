//! Writes the schema out as Rust source.

use super::super::words::camel_case;
use super::read::{Field, Group, Member, Schema};

const DERIVES: &str = "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[non_exhaustive] #[repr(u8)]";

fn each<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join("\n")
}

/// The enums `NodeKind` and `Field`, those of the symbols, and the tables that describe them.
pub fn tables(schema: &Schema) -> String {
    let variant = |name: &str| format!("/// `{name}`\n{},", camel_case(name));
    let kinds = each(schema.nodes(), |(_, node)| variant(&node.name));
    let all = each(schema.nodes(), |(_, node)| format!("NodeKind::{},", camel_case(&node.name)));
    let rows = each(schema.nodes(), |(group, Member { name, fields, targets })| {
        let (group, is_located, fields) = (&group.name, group.is_located, each(fields, field_row));
        format!(
            "KindInfo {{ name: {name:?}, group: {group:?}, is_located: {is_located},
            targets: Targets({targets}), fields: &[{fields}] }},"
        )
    });
    let mut base = 0;
    let symbols = each(schema.groups.iter().filter(|group| group.is_symbols()), |group| {
        base += group.members.len();
        symbol_enum(group, base - group.members.len())
    });
    format!(
        "/// The class of a node in Python's `ast` module.
        {DERIVES} pub enum NodeKind {{ {kinds} }}
        const KINDS: [NodeKind; {count}] = [{all}];
        static KIND_INFO: [KindInfo; {count}] = [{rows}];
        /// The name of a field of a node.
        {DERIVES} pub enum Field {{ {fields} }}
        const FIELD_NAMES: &[&str] = &{field_names:?};
        const SYMBOL_NAMES: &[&str] = &{symbol_names:?};
        /// The symbols of each group as an enum.
        #[allow(clippy::identity_op)] pub mod symbols {{ use super::Symbol; {symbols} }}",
        count = schema.nodes().count(),
        fields = each(schema.field_names(), variant),
        field_names = Vec::from_iter(schema.field_names()),
        symbol_names = Vec::from_iter(schema.symbols().map(|symbol| &symbol.name)),
    )
}

fn field_row(Field { name, type_name, is_list, targets, .. }: &Field) -> String {
    format!(
        "FieldInfo {{ field: Field::{}, is_list: {is_list},
        is_number: {}, targets: Targets({targets}) }},",
        camel_case(name),
        type_name == "int",
    )
}

fn symbol_enum(group: &Group, base: usize) -> String {
    let name = enum_name(group);
    let variants = each(&group.members, |it| format!("/// `ast.{0}`\n{0},", it.name));
    let all = each(&group.members, |it| format!("Self::{},", it.name));
    format!(
        "/// The symbols of `ast.{python}`.
        {DERIVES} pub enum {name} {{ {variants} }}
        impl {name} {{
            pub(crate) fn of(symbol: Symbol) -> Self {{ [{all}][usize::from(symbol.0) - {base}] }}
        }}
        impl From<{name}> for Symbol {{
            #[inline] fn from(it: {name}) -> Symbol {{ Symbol(it as u8 + {base}) }}
        }}",
        python = group.name,
    )
}

/// `boolop` is `BoolOperator`, since `BoolOp` is a node.
fn enum_name(group: &Group) -> String {
    camel_case(
        &group.name.strip_suffix("op").map_or(group.name.clone(), |it| format!("{it}_operator")),
    )
}

/// A struct for each kind of node, with a method for each field, and an enum of them all.
pub fn views(schema: &Schema) -> String {
    let names = || schema.nodes().map(|(_, node)| camel_case(&node.name));
    format!(
        "{structs}
        /// A node of any kind with its typed fields, to `match` on. Made by [`Node::view`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)] #[non_exhaustive]
        pub enum View<'t> {{ {variants} }}
        impl<'t> Node<'t> {{
            /// The node with the typed fields of its kind.
            #[inline] pub fn view(self) -> View<'t> {{ match self.kind() {{ {arms} }} }}
        }}",
        structs = each(schema.nodes(), |(_, node)| view(schema, node)),
        variants = each(names(), |name| format!("/// See [`{name}`].\n{name}({name}<'t>),")),
        arms = each(names(), |name| format!("NodeKind::{name} => View::{name}({name}(self)),")),
    )
}

fn view(schema: &Schema, node: &Member) -> String {
    format!(
        "view!(#[doc = \"A node of the class `ast.{python}`.\"] {name});
        impl<'t> {name}<'t> {{ {methods} }}",
        python = node.name,
        name = camel_case(&node.name),
        methods = each(&node.fields, |field| method(schema, field)),
    )
}

fn method(schema: &Schema, field: &Field) -> String {
    let Field { name, type_name, is_optional, is_list, .. } = field;
    let (item, read) = match (type_name.as_str(), schema.group(type_name)) {
        (_, Some(group)) if group.is_symbols() => {
            (enum_name(group), format!("|it| it.into_symbol().map({}::of)", enum_name(group)))
        }
        (_, Some(Group { members, .. })) if members.len() == 1 => {
            let name = camel_case(&members[0].name);
            (format!("{name}<'t>"), format!("|it| it.into_node().map({name})"))
        }
        (_, Some(_)) => ("Node<'t>".into(), "FieldValue::into_node".into()),
        ("int", _) => ("i64".into(), "FieldValue::into_int".into()),
        ("constant", _) => ("Value<'t>".into(), "FieldValue::into_constant".into()),
        _ => ("Cow<'t, str>".into(), "FieldValue::into_text".into()),
    };
    // The parser gives every number, even where the schema would let it be None.
    let (item, read) = match *is_optional && type_name != "int" {
        true => (format!("Option<{item}>"), format!("optional({read})")),
        false => (item, format!("required({read})")),
    };
    let variant = camel_case(name);
    let (returned, body) = match is_list {
        true => (
            format!("impl Items<{item}> + use<'t>"),
            format!("self.0.list(Field::{variant}).map({read})"),
        ),
        false => (item, format!("{read}(self.0.single(Field::{variant}, {}))", type_name == "int")),
    };
    format!("/// The field `{name}`.\n#[inline] pub fn r#{name}(self) -> {returned} {{ {body} }}")
}
