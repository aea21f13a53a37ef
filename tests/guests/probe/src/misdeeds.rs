//! What a guest should not do, or should not get anywhere by doing.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use craftbox_sdk::prelude::*;

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) + 1 }
}

fn forever(step: impl Fn(u64)) {
    #[expect(clippy::infinite_iter, reason = "the host has to stop it")]
    (0..).for_each(step);
}

pub fn commit(order: &str) -> String {
    let (verb, argument) = order.split_once(' ').unwrap_or((order, ""));
    match verb {
        "" => {}
        "panic" => panic!("on purpose {argument}"),
        "loop" => forever(|n| _ = black_box(n)),
        "burn" => (0..argument.parse().unwrap()).for_each(|n: u32| _ = black_box(n)),
        "recurse" => drop(recurse(0).to_string()),
        "exit" => std::process::exit(0),
        "hoard" => forever(|_| std::mem::forget(black_box(Vec::<u8>::with_capacity(16 << 20)))),
        "hold" => std::mem::forget(black_box(Vec::<u8>::with_capacity(argument.parse().unwrap()))),
        "print" => println!("{argument}"),
        "flood-log" => forever(|n| println!("line {n}")),
        "flood-calls" => forever(|_| _ = black_box(environment::mod_id())),
        "flood-items" => forever(|n| _ = item(&format!("i{n}"))),
        "flood-text" => {
            let text = "x".repeat(1 << 20);
            forever(|_| category("c", &text));
        }
        "flood-handles" => forever(|n| std::mem::forget(item(&format!("i{n}")))),
        "flood-storage" => forever(|n| storage::set(Scope::Mod, &n.to_string(), Value::Bytes(vec![0; 100_000]))),
        "flood-timers" => forever(|n| timers::start(Scope::Mod, &n.to_string(), 1)),
        "huge-argument" => drop(environment::setting(&"x".repeat(5 << 20))),
        "long-key" => storage::set(Scope::Mod, &"k".repeat(2000), true),
        "remember" => {
            static CALLS: AtomicU32 = AtomicU32::new(1);
            return CALLS.fetch_add(1, Ordering::Relaxed).to_string();
        }
        "write" => storage::set(Scope::Mod, "written", true),
        "read" => return format!("{:?}", storage::get(Scope::Mod, argument)),
        "machine-storage" => drop(storage::get(Scope::Machine, "x")),
        "zero-timer" => timers::start(Scope::Mod, "ring", 0),
        "zero-random" => drop(context::random(0).to_string()),
        "register" => drop(item(argument)),
        "register-asset" => drop(item(&String::from_utf8(environment::asset("name").unwrap()).unwrap())),
        "register-time" => {
            drop(item(&format!("t{}", SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos())))
        }
        "asset" => return format!("{:?}", environment::asset(argument).map(String::from_utf8)),
        "sleep" => {
            let start = Instant::now();
            std::thread::sleep(Duration::from_secs(86_400));
            return format!("slept {} hours", start.elapsed().as_secs() / 3600);
        }
        "clock" => return SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis().to_string(),
        "nan" => return format!("{:x}", (black_box(f64::INFINITY) - black_box(f64::INFINITY)).to_bits()),
        "environment" => return format!("{} {}", std::env::vars().count(), std::env::args().count()),
        "file" => return format!("{:?}", std::fs::read(argument).is_ok()),
        "socket" => return format!("{:?}", std::net::TcpStream::connect(argument).is_ok()),
        other => panic!("the test asked for `{other}`, which the probe does not know"),
    }
    String::new()
}

/// The first slot holds one item, and the second none.
pub fn bad_answer(kind: &str) -> Craft {
    let (craft, paper) = (Craft::new(), Stack::new("base:paper", 1));
    match kind {
        "unknown-item" => craft.consume(0, 1).produce("base:papper"),
        "bad-id" => craft.consume(0, 1).produce(Stack::new("Not\u{1b}[2J an id", 1)),
        "zero-count" => craft.consume(0, 1).produce(Stack { count: 0, ..paper }),
        "huge-count" => craft.consume(0, 1).produce(Stack { count: u32::MAX, ..paper }),
        "take-zero" => craft.consume(0, 0).produce(paper),
        "take-too-many" => craft.consume(0, 2).produce(paper),
        "take-twice" => craft.consume(0, 1).consume(0, 1).produce(paper),
        "take-overflow" => craft.consume(0, u32::MAX).consume(0, 2).produce(paper),
        "take-empty" => craft.consume(0, 1).consume(1, 1).produce(paper),
        "wrong-slot" => craft.consume(0, 1).consume(99, 1).produce(paper),
        "many-stacks" => Craft { produce: vec![paper; 1000], ..craft },
        "nan-data" => craft.produce(paper.with("x", f64::NAN)),
        "deep-data" => {
            craft.produce(paper.with("x", (0..100).fold(Value::Flag(true), |inside, _| vec![inside].into())))
        }
        "large-data" => craft.produce(paper.with("x", Value::Bytes(vec![0; 1 << 20]))),
        other => panic!("the test asked for `{other}`, which the probe does not know"),
    }
}
