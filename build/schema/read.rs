//! Reads `Grammar/Python.asdl`.

use std::collections::BTreeSet;

use super::super::tokens::read::{Grammar, Targets};
use super::super::words::{Fault, Words};

const BUILT_IN_TYPES: [&str; 4] = ["identifier", "string", "int", "constant"];

pub struct Schema {
    pub groups: Vec<Group>,
}

pub struct Group {
    pub name: String,
    pub is_located: bool,
    pub members: Vec<Member>,
}

/// A node, or a symbol.
pub struct Member {
    pub name: String,
    pub fields: Vec<Field>,
    pub targets: Targets,
}

pub struct Field {
    pub name: String,
    pub type_name: String,
    pub is_optional: bool,
    pub is_list: bool,
    pub targets: Targets,
    line: usize,
}

impl Group {
    pub fn is_symbols(&self) -> bool {
        self.members.iter().all(|member| member.fields.is_empty())
    }
}

impl Schema {
    /// In the order of `NodeKind`.
    pub fn nodes(&self) -> impl Iterator<Item = (&Group, &Member)> {
        let groups = self.groups.iter().filter(|group| !group.is_symbols());
        groups.flat_map(|group| group.members.iter().map(move |member| (group, member)))
    }

    /// In the order of their numbers.
    pub fn symbols(&self) -> impl Iterator<Item = &Member> {
        self.groups.iter().filter(|group| group.is_symbols()).flat_map(|group| &group.members)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.nodes().flat_map(|(_, node)| &node.fields)
    }

    pub fn field_names(&self) -> BTreeSet<&str> {
        self.fields().map(|field| field.name.as_str()).collect()
    }

    pub fn group(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == name)
    }
}

pub fn parse(text: &str, tokens: &Grammar) -> Result<Schema, Fault> {
    let (mut words, mut groups, mut seen) = (Words::of(text, "--"), Vec::new(), BTreeSet::new());
    while words.peek(0).is_some() {
        let is_located = words.take_if("located");
        let (name, mut members) = (words.name()?.into(), Vec::new());
        words.expect("=")?;
        while members.is_empty() || words.take_if("|") {
            let member = member(&mut words, tokens)?;
            if !seen.insert(member.name.clone()) {
                return Err(words.fault(format!("duplicate node {}", member.name)));
            }
            members.push(member);
        }
        groups.push(Group { name, is_located, members });
    }
    let schema = Schema { groups };
    let is_known = |name: &str| BUILT_IN_TYPES.contains(&name) || schema.group(name).is_some();
    let unknown = schema.fields().find(|field| !is_known(&field.type_name));
    let fault = unknown.map(|field| (field.line, format!("no type {}", field.type_name)));
    fault.map_or(Ok(schema), Err)
}

fn member(words: &mut Words, tokens: &Grammar) -> Result<Member, Fault> {
    let (name, mut fields) = (words.name()?.into(), Vec::new());
    if words.take_if("(") {
        while fields.is_empty() || words.take_if(",") {
            let (type_name, line) = (words.name()?.into(), words.line);
            let (is_optional, is_list) = (words.take_if("?"), words.take_if("*"));
            let name = words.name()?.into();
            let targets = words.targets(tokens)?.unwrap_or(tokens.all_targets());
            fields.push(Field { name, type_name, is_optional, is_list, targets, line });
        }
        words.expect(")")?;
    }
    Ok(Member { name, fields, targets: words.targets(tokens)?.unwrap_or(tokens.all_targets()) })
}
