//! What holds for every mix of crashes, stalls and replies.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::drivers::{FakeDriver, MARKED, NAME, Naming, Sharing, Trigger, Trouble, UUID, mark};
use super::simulation::{Simulation, TIMEOUT};
use crate::snapshot::{DriverStatus, Snapshot, Stage};

fn milliseconds(range: std::ops::Range<u64>) -> impl Strategy<Value = Duration> {
    range.prop_map(Duration::from_millis)
}

fn any_trouble() -> impl Strategy<Value = (Trigger, Trouble)> {
    let query = select([&MARKED[..], &[NAME]].concat());
    let trigger = prop_oneof![
        1 => select(vec![Stage::Load, Stage::ListDevices]).prop_map(Trigger::Stage),
        5 => (query, prop::option::of(0..4_usize)).prop_map(|(id, device)| Trigger::Query(id, device)),
    ];
    let trouble = prop_oneof![
        Just(Trouble::Crash),
        Just(Trouble::Hang),
        milliseconds(100..12_000).prop_map(Trouble::Delay),
    ];
    (trigger, trouble)
}

prop_compose! {
    fn any_driver(sharings: &[Sharing])(
        devices in 0..5_usize,
        naming in select(vec![Naming::OwnNames, Naming::Twins, Naming::ShuffledTwins]),
        sharing in select(sharings.to_vec()),
        troubles in prop_oneof![Just(Vec::new()), prop::collection::vec(any_trouble(), 1..4)],
        query_time in prop_oneof![5 => milliseconds(0..20), 1 => milliseconds(100..1500)],
        crashes_after in prop::option::weighted(0.05, milliseconds(1..3000)),
    ) -> FakeDriver {
        // A crash in the UUID's query would leave shuffled twins that nothing can tell apart.
        let crashes_after = crashes_after.filter(|_| naming != Naming::ShuffledTwins);
        let pause_after_query = Duration::ZERO;
        FakeDriver { devices, naming, sharing, troubles, query_time, pause_after_query, crashes_after }
    }
}

fn any_machine() -> impl Strategy<Value = Vec<FakeDriver>> {
    let sharings = [
        Sharing::Everything,
        Sharing::NoPlatform,
        Sharing::AllButFirstDevice,
        Sharing::Crash,
    ];
    prop::collection::vec(any_driver(&sharings), 1..4)
}

/// Panics unless all values of each device come from one true device, which appears once.
fn assert_no_value_is_misplaced(snapshot: &Snapshot, drivers: &[FakeDriver]) {
    let mut identified = BTreeSet::new();
    for at in snapshot.devices() {
        let index = at.platform.driver.expect("each platform has its driver");
        let driver = &drivers[index];
        let gave_all_values = |&number: &usize| {
            let mut values = at.device.attributes.iter();
            values.all(|(id, value)| driver.answer(index, number, id).as_ref() == Some(value))
        };
        let candidates: Vec<_> = (0..driver.devices).filter(gave_all_values).collect();
        assert!(
            !candidates.is_empty(),
            "a device has values of several: {:?}",
            at.device.attributes
        );
        if let [number] = candidates[..] {
            assert!(
                identified.insert(mark(index, number)),
                "device {index}.{number} appears twice"
            );
        }
    }
}

fn assert_is_whole_and_blameless(snapshot: &Snapshot, index: usize, driver: &FakeDriver) {
    assert_eq!(
        snapshot.drivers[index].status,
        DriverStatus::Ok,
        "driver {index}"
    );
    let devices: Vec<_> = snapshot
        .devices()
        .filter(|at| at.platform.driver == Some(index))
        .collect();
    assert_eq!(devices.len(), driver.devices, "driver {index}");
    for at in devices {
        let mut expected = MARKED.into_iter().chain([NAME]);
        assert!(
            expected.all(|id| at.device.value(id).is_some()),
            "{:?}",
            at.device
        );
        assert_eq!(
            at.device.value(UUID).is_some(),
            driver.naming == Naming::ShuffledTwins
        );
    }
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_value_ever_lands_on_the_wrong_device(drivers in any_machine(), can_isolate: bool) {
        let mut simulation = Simulation::new(&drivers, can_isolate);
        let mut events = 0;
        while simulation.advance() {
            events += 1;
            if events % 16 == 0 {
                assert_no_value_is_misplaced(&simulation.supervisor.snapshot(), &drivers);
            }
        }
        assert_no_value_is_misplaced(&simulation.run_to_end(), &drivers);
    }

    #[test]
    fn a_healthy_driver_is_whole_and_never_blamed(drivers in any_machine()) {
        let snapshot = Simulation::new(&drivers, true).run_to_end();
        for (index, driver) in drivers.iter().enumerate().filter(|(_, driver)| driver.is_healthy()) {
            assert_is_whole_and_blameless(&snapshot, index, driver);
        }
    }

    #[test]
    fn the_wait_does_not_grow_with_the_number_of_troubles(drivers in any_machine()) {
        let mut simulation = Simulation::new(&drivers, true);
        simulation.run_to_end();
        // At worst a slow start-up, a hang and a driver that admits one process come together.
        prop_assert!(simulation.now <= TIMEOUT * 3, "{:?}", simulation.now);
    }
}
