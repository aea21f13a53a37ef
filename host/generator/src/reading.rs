//! From Rust source to an [`Api`].

use std::error::Error;
use std::path::Path;

use syn::{Attribute, FnArg, GenericArgument, ImplItem, Item, PathArguments, ReturnType, Visibility};

use crate::{Api, Choice, Docs, Field, OBJECTS, Object, Operation, Record, Type};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

pub fn docs(attributes: &[Attribute]) -> Docs {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
        _ => None,
    };
    attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(line).collect()
}

/// `Vec<u32>` gives `Vec` and `[u32]`.
fn split(written: &syn::Type) -> (String, Vec<&syn::Type>) {
    let syn::Type::Path(syn::TypePath { path, .. }) = written else {
        let is_unit = matches!(written, syn::Type::Tuple(tuple) if tuple.elems.is_empty());
        return (if is_unit { "()" } else { "that is not a plain name" }.into(), Vec::new());
    };
    let last = &path.segments[path.segments.len() - 1];
    let mut inner = Vec::new();
    if let PathArguments::AngleBracketed(generics) = &last.arguments {
        inner.extend(
            generics.args.iter().filter_map(|each| if let GenericArgument::Type(it) = each { Some(it) } else { None }),
        );
    }
    (last.ident.to_string(), inner)
}

impl Api {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        let mut items = Vec::new();
        for path in paths {
            let file = syn::parse_file(&std::fs::read_to_string(&path)?);
            items.extend(file.map_err(|error| format!("{}: {error}", path.display()))?.items);
        }
        let objects = OBJECTS.map(|name| Object { name, docs: Vec::new(), operations: Vec::new() }).into();
        let mut api = Self { objects, ..Self::default() };
        // Names first, since a type may be used before it is defined.
        items.iter().for_each(|item| api.declare(item));
        items.iter().try_for_each(|item| api.define(item))?;
        Ok(api)
    }

    fn declare(&mut self, item: &Item) {
        match item {
            Item::Enum(item) if is_public(&item.vis) => {
                let variants = item.variants.iter().map(|variant| variant.ident.to_string()).collect();
                self.choices.push(Choice { name: item.ident.to_string(), docs: docs(&item.attrs), variants });
            }
            Item::Struct(item) if is_public(&item.vis) => match OBJECTS.iter().position(|name| item.ident == name) {
                Some(place) => self.objects[place].docs = docs(&item.attrs),
                None => self.records.push(Record {
                    name: item.ident.to_string(),
                    docs: docs(&item.attrs),
                    fields: Vec::new(),
                }),
            },
            _ => {}
        }
    }

    fn define(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Struct(item) => {
                let Some(place) = self.records.iter().position(|record| item.ident == record.name) else {
                    return Ok(());
                };
                for field in &item.fields {
                    let name = field.ident.as_ref().ok_or("a record's fields need names")?.to_string();
                    let field = Field { name, docs: docs(&field.attrs), kind: self.type_of(&field.ty)? };
                    self.records[place].fields.push(field);
                }
            }
            Item::Impl(block) if block.trait_.is_none() => {
                let Some(place) = OBJECTS.iter().position(|name| *name == split(&block.self_ty).0) else {
                    return Ok(());
                };
                for member in &block.items {
                    if let ImplItem::Fn(function) = member
                        && is_public(&function.vis)
                    {
                        let operation =
                            self.operation(function).map_err(|error| format!("`{}`: {error}", function.sig.ident))?;
                        self.objects[place].operations.push(operation);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn operation(&self, function: &syn::ImplItemFn) -> Result<Operation> {
        let mut arguments = Vec::new();
        for input in &function.sig.inputs {
            let FnArg::Typed(argument) = input else { continue };
            let syn::Pat::Ident(name) = &*argument.pat else { return Err("an argument needs a name".into()) };
            arguments.push(Field { name: name.ident.to_string(), docs: Vec::new(), kind: self.type_of(&argument.ty)? });
        }
        if !arguments.is_sorted_by_key(|argument| argument.kind.is_optional()) {
            return Err("optional arguments must come last".into());
        }
        let (result, can_fail) = match &function.sig.output {
            ReturnType::Default => (Type::Nothing, false),
            ReturnType::Type(_, written) => match split(written) {
                (name, inner) if name == "Result" => (self.type_of(inner[0])?, true),
                _ => (self.type_of(written)?, false),
            },
        };
        let is_mutating = function.sig.receiver().ok_or("it needs `self`")?.mutability.is_some();
        let docs = Some(docs(&function.attrs)).filter(|lines| !lines.is_empty()).ok_or("it needs a comment")?;
        Ok(Operation { name: function.sig.ident.to_string(), docs, arguments, result, can_fail, is_mutating })
    }

    fn type_of(&self, written: &syn::Type) -> Result<Type> {
        let (name, inner) = split(written);
        let inner = |place: usize| self.type_of(inner[place]).map(Box::new);
        Ok(match name.as_str() {
            "()" => Type::Nothing,
            "bool" => Type::Flag,
            "u32" | "usize" => Type::Small,
            "u64" | "IdentityId" => Type::Large,
            "f64" => Type::Float,
            "String" | "Id" => Type::Text,
            "PathBuf" => Type::Path,
            "Bytes" => Type::Bytes,
            "Json" | "Value" => Type::Any,
            "Data" => Type::Data,
            "Position" => Type::Position,
            "Slot" => Type::Slot,
            "Option" => Type::Optional(inner(0)?),
            "Vec" => Type::List(inner(0)?),
            "BTreeMap" => Type::Map(inner(0)?, inner(1)?),
            _ if OBJECTS.contains(&name.as_str()) => Type::Object(name),
            _ if self.records.iter().any(|record| record.name == name) => Type::Record(name),
            _ if self.choices.iter().any(|choice| choice.name == name) => Type::Choice(name),
            _ => return Err(format!("the bindings have no form for a type {name}").into()),
        })
    }
}
