//! Item data: its limits and its encodings.

use craftbox::{Data, DataError, Value};

fn sample() -> Data {
    serde_json::from_str(r#"{"a:z": [1, 1.0, "é", {"$bytes": [7]}, {"k": false}], "a:b": -2}"#).unwrap()
}

#[test]
fn the_canonical_encoding_is_fixed() {
    let data = Data::new().with("a:z", Value::List(vec![true.into(), "x".into()])).unwrap().with("a:b", -2).unwrap();
    assert_eq!(data.to_bytes(), b"\x04\x03a:b\x01\x03\x03a:z\x05\x02\x00\x00\x01\x00\x03\x01x");
    assert_eq!(Data::new().with("a:f", -0.0).unwrap().to_bytes(), Data::new().with("a:f", 0.0).unwrap().to_bytes());
}

#[test]
fn it_survives_text_and_binary_formats() {
    let data = sample();
    assert_eq!(
        data.get("a:z").map(|list| matches!(list, Value::List(l) if l[0] != l[1] && l[3] == Value::Bytes(vec![7]))),
        Some(true)
    );
    assert_eq!(serde_json::from_str::<Data>(&serde_json::to_string(&data).unwrap()).unwrap(), data);
    assert_eq!(postcard::from_bytes::<Data>(&postcard::to_stdvec(&data).unwrap()).unwrap(), data);
}

#[test]
fn it_refuses_what_is_over_its_limits() {
    let nested = |depth| (0..depth).fold(Value::Flag(true), |inside, _| Value::List(vec![inside]));
    assert!(Data::new().with("a:b", nested(32)).is_ok());
    assert_eq!(Data::new().with("a:b", nested(33)), Err(DataError::TooDeep));
    assert_eq!(Data::new().with("a:b", f64::NAN), Err(DataError::NotFinite));
    assert_eq!(Data::new().with("a:b", "x".repeat(300_000)), Err(DataError::TooLarge));
    assert!(matches!(Data::new().with("bare", 1), Err(DataError::Key(_))));
}

#[test]
fn damaged_bytes_give_an_error_or_valid_data() {
    let (bytes, mut rng, mut refused) = (sample().to_bytes(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..5000 {
        let mut damaged = bytes[..rng.usize(bytes.len() - 3..=bytes.len())].to_vec();
        let at = rng.usize(..damaged.len());
        damaged[at] = rng.u8(..);
        match Data::from_bytes(&damaged) {
            Ok(data) => assert_eq!(Data::from_bytes(&data.to_bytes()), Ok(data)),
            Err(_) => refused += 1,
        }
    }
    assert!((1..5000).contains(&refused));
}

#[test]
fn a_mended_item_equals_a_new_one() {
    assert_eq!(Data::new().with_damage(5).with_damage(0), Data::new());
}
