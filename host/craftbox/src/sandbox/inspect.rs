//! Refuses, before compiling, components whose cost fuel would not bound.

use wasmtime::wasmparser::{CanonicalFunction, Encoding, FunctionBody, Operator, Parser, Payload};

use super::Unfit;

/// Compile time grows faster than a function's size. CPython's largest is a tenth of this.
const MAX_FUNCTION_BYTES: usize = 2 << 20;
/// A function's locals times its blocks, which the compiler's memory grows with.
const MAX_FUNCTION_COMPLEXITY: u64 = 50_000_000;
const MAX_FUNCTIONS: usize = 500_000;
const ONE_COMPONENT: &str = "link its parts into one component, for the world of `craftbox wit` alone";
const SMALLER: &str = "optimise it for size, and split its largest functions";

pub(super) fn check(bytes: &[u8]) -> Result<(), Unfit> {
    if !bytes.starts_with(b"\0asm") {
        return Err(Unfit::new(
            "it is not a WebAssembly file",
            "`component` names the .wasm file that `craftbox build` makes",
        ));
    }
    let mut open = Vec::new();
    let (mut has_lifted, mut functions) = (false, 0);
    for payload in Parser::new(0).parse_all(bytes) {
        let is_nested = open.len() > 1;
        match payload.map_err(Unfit::invalid)? {
            Payload::Version { encoding: Encoding::Module, .. } if open.is_empty() => {
                return Err(Unfit::new(
                    "it is a core module, not a component",
                    "use `craftbox build`; by hand, Rust needs `--target wasm32-wasip2`",
                ));
            }
            Payload::Version { encoding, .. } => open.push(encoding),
            Payload::End(_) => drop(open.pop()),
            // Toolchains nest a component only to name an export's types. Nesting code would let
            // instantiation grow exponentially, and strings pass between the parts without fuel.
            Payload::ModuleSection { .. }
            | Payload::ComponentSection { .. }
            | Payload::ComponentCanonicalSection(_)
                if is_nested =>
            {
                return Err(Unfit::new("it is composed of several components, and a mod is one", ONE_COMPONENT));
            }
            Payload::ComponentCanonicalSection(section) => {
                for function in section {
                    match function.map_err(Unfit::invalid)? {
                        CanonicalFunction::Lift { .. } => has_lifted = true,
                        CanonicalFunction::Lower { .. } if has_lifted => {
                            return Err(Unfit::new("it calls its own exports", ONE_COMPONENT));
                        }
                        CanonicalFunction::Lower { .. } | CanonicalFunction::ResourceDrop { .. } => {}
                        _ => {
                            return Err(Unfit::new(
                                "it defines resources or asynchronous functions, and the contract has neither",
                                ONE_COMPONENT,
                            ));
                        }
                    }
                }
            }
            Payload::CodeSectionEntry(body) => {
                functions += 1;
                if functions > MAX_FUNCTIONS {
                    return Err(Unfit::new(format!("it has more than {MAX_FUNCTIONS} functions"), SMALLER));
                }
                check_function(&body)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_function(body: &FunctionBody<'_>) -> Result<(), Unfit> {
    let size = body.range().len();
    if size > MAX_FUNCTION_BYTES {
        return Err(Unfit::new(format!("it has a function of more than {MAX_FUNCTION_BYTES} bytes"), SMALLER));
    }
    let complexity = || -> wasmtime::wasmparser::Result<u64> {
        let locals = body
            .get_locals_reader()?
            .into_iter()
            .map(|group| Ok(u64::from(group?.0)))
            .sum::<wasmtime::wasmparser::Result<u64>>()?;
        if locals.saturating_mul(size as u64) <= MAX_FUNCTION_COMPLEXITY {
            return Ok(0);
        }
        let mut blocks = 0u64;
        for operator in body.get_operators_reader()? {
            blocks += u64::from(matches!(
                operator?,
                Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } | Operator::BrIf { .. }
            ));
        }
        Ok(locals.saturating_mul(blocks))
    };
    if complexity().map_err(Unfit::invalid)? > MAX_FUNCTION_COMPLEXITY {
        return Err(Unfit::new(
            format!("it has a function whose locals times its blocks are more than {MAX_FUNCTION_COMPLEXITY}"),
            SMALLER,
        ));
    }
    Ok(())
}
