//! The columns against a plain vector of tokens.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Debug)]
enum Step {
    Push(u32),
    Repeat(u32, usize),
    Append(usize, usize),
    Truncate(usize),
    SetSpare(usize),
    Reserve(usize),
    Trim,
    Clone,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        any::<u32>().prop_map(Step::Push),
        (any::<u32>(), 0..=MAX_REPEATS).prop_map(|(at, count)| Step::Repeat(at, count)),
        (0..100_usize, 0..100_usize).prop_map(|(from, len)| Step::Append(from, len)),
        (0..300_usize).prop_map(Step::Truncate),
        (0..70_usize).prop_map(Step::SetSpare),
        (0..500_usize).prop_map(Step::Reserve),
        Just(Step::Trim),
        Just(Step::Clone),
    ]
}

fn token(at: u32) -> Token {
    Token { kind: Kind::ALL[at as usize % Kind::ALL.len()], start: at, end: !at }
}

fn take(step: &Step, columns: &mut Columns, model: &mut Vec<Token>) {
    match *step {
        Step::Push(at) => {
            columns.push(token(at).kind, at, !at);
            model.push(token(at));
        }
        Step::Repeat(at, count) => {
            columns.push_repeated(token(at).kind, at, !at, count);
            model.extend(std::iter::repeat_n(token(at), count));
        }
        Step::Append(from, len) => {
            let all: [Token; 200 + STRIDE] = std::array::from_fn(|at| token(at as u32));
            let kinds = all.map(|it| it.kind as u8);
            columns.append::<STRIDE, _>(
                (&kinds, &all.map(|it| it.start), &all.map(|it| it.end)),
                from..from + len,
            );
            model.extend(&all[from..from + len]);
        }
        Step::Truncate(len) => {
            columns.truncate(len);
            model.truncate(len);
        }
        Step::SetSpare(spare) => columns.set_spare(spare).unwrap(),
        Step::Reserve(needed) => columns.reserve(needed, || needed).unwrap(),
        Step::Trim => columns.trim(),
        Step::Clone => *columns = columns.clone(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn columns_behave_as_a_vector_of_tokens(steps in prop::collection::vec(step(), 0..40)) {
        let (mut columns, mut model) = (Columns::default(), Vec::new());
        for step in &steps {
            take(step, &mut columns, &mut model);
            prop_assert_eq!(columns.words.len(), words_for(columns.capacity));
            prop_assert_eq!(&Vec::from_iter((0..).map_while(|at| columns.get(at))), &model);
        }
    }
}

#[test]
fn room_that_is_denied_or_huge_leaves_the_tokens_as_they_were() {
    let mut columns = Columns::default();
    columns.push(Kind::NAME, 1, 2);
    let before = columns.clone();
    assert_eq!(columns.set_spare(usize::MAX / 2), Err(OutOfMemory));
    columns.set_spare(2 * HUGE).unwrap();
    assert!(columns == before);
}
