//! One machine for each rule, with the exact outcome.

use std::time::Duration;

use super::drivers::{FakeDriver, MARKED, Sharing, Trigger, Trouble, mark};
use super::simulation::{Simulation, TIMEOUT};
use crate::probe::error::ProbeError;
use crate::probe::event::{WorkerEvent, WorkerExit, WorkerId};
use crate::snapshot::{Answer, DriverStatus, Failure, FailureKind, Snapshot, Stage};

const FIRST_QUERY: Trigger = Trigger::Query(MARKED[0], None);

fn statuses(snapshot: &Snapshot) -> Vec<DriverStatus> {
    snapshot
        .drivers
        .iter()
        .map(|driver| driver.status)
        .collect()
}

/// Each device's answer to the last marked query.
fn last_values(snapshot: &Snapshot) -> Vec<Option<u64>> {
    snapshot
        .devices()
        .map(|at| at.device.number(MARKED[3]))
        .collect()
}

fn slow_driver(devices: usize) -> FakeDriver {
    FakeDriver {
        query_time: Duration::from_millis(800),
        ..FakeDriver::with_devices(devices)
    }
}

#[test]
fn a_healthy_server_needs_one_worker_however_long_its_devices_take() {
    let server = [FakeDriver {
        query_time: Duration::from_millis(20),
        ..FakeDriver::with_devices(256)
    }];
    let mut simulation = Simulation::new(&server, true);
    let snapshot = simulation.run_to_end();
    assert!(simulation.now > 2 * TIMEOUT);
    assert_eq!(simulation.workers_started, 1);
    assert_eq!(
        last_values(&snapshot),
        (0..256).map(Some).collect::<Vec<_>>()
    );
}

#[test]
fn a_busy_machine_does_not_make_a_quick_driver_too_slow() {
    let server = [FakeDriver {
        pause_after_query: Duration::from_millis(100),
        ..FakeDriver::with_devices(64)
    }];
    let mut simulation = Simulation::new(&server, true);
    let snapshot = simulation.run_to_end();
    assert!(simulation.now > 2 * TIMEOUT);
    assert_eq!(statuses(&snapshot), [DriverStatus::Ok]);
}

#[test]
fn slow_drivers_share_one_timeout_and_keep_what_they_answered() {
    let drivers = [
        slow_driver(4),
        slow_driver(4),
        slow_driver(4),
        FakeDriver::with_devices(1),
    ];
    let mut simulation = Simulation::new(&drivers, true);
    while simulation.now < TIMEOUT / 100 {
        simulation.advance();
    }
    let early = simulation.supervisor.snapshot();
    assert_eq!(last_values(&early).last(), Some(&Some(mark(3, 0))));

    let snapshot = simulation.run_to_end();
    assert!(simulation.now <= TIMEOUT * 11 / 10, "{:?}", simulation.now);
    assert_eq!(statuses(&snapshot)[..3], [DriverStatus::TooSlow; 3]);
    let devices = &snapshot.platforms[0].devices;
    assert!(devices.iter().all(|device| device.name().is_some()));
    assert_eq!(devices[0].number(MARKED[3]), Some(0));
    let skipped = Failure::new(FailureKind::Skipped, "the driver was too slow");
    assert_eq!(devices[3].reply(MARKED[3]), Answer::Failed(skipped.clone()));
}

#[test]
fn hangs_in_several_drivers_share_one_timeout() {
    let hanging = FakeDriver::with_devices(1).troubled(FIRST_QUERY, Trouble::Hang);
    let drivers = [hanging.clone(), hanging];
    let mut simulation = Simulation::new(&drivers, true);
    let snapshot = simulation.run_to_end();
    assert!(simulation.now <= TIMEOUT * 12 / 10, "{:?}", simulation.now);
    assert_eq!(statuses(&snapshot), [DriverStatus::TimedOut; 2]);
    assert_eq!(last_values(&snapshot), [Some(mark(0, 0)), Some(mark(1, 0))]);
}

#[test]
fn a_driver_that_admits_one_process_is_asked_again_when_the_hung_one_is_gone() {
    for sharing in [
        Sharing::NoPlatform,
        Sharing::AllButFirstDevice,
        Sharing::Crash,
    ] {
        let driver = FakeDriver {
            sharing,
            ..FakeDriver::with_devices(2)
        };
        let drivers = [driver.troubled(Trigger::Query(MARKED[0], Some(0)), Trouble::Hang)];
        let snapshot = Simulation::new(&drivers, true).run_to_end();
        assert_eq!(last_values(&snapshot), [Some(0), Some(1)], "{sharing:?}");
        let faults = &snapshot.drivers[0].faults;
        assert_eq!(
            (faults.len(), faults[0].call.stage),
            (1, Stage::Query),
            "{sharing:?}"
        );
    }
}

#[test]
fn a_crash_in_a_drivers_own_thread_is_pinned_on_that_driver() {
    let second = Duration::from_secs(1);
    let drivers = [
        FakeDriver {
            crashes_after: Some(second / 2),
            ..FakeDriver::with_devices(1)
        },
        FakeDriver::with_devices(1).troubled(FIRST_QUERY, Trouble::Delay(second * 3 / 4)),
    ];
    let snapshot = Simulation::new(&drivers, true).run_to_end();
    assert_eq!(
        statuses(&snapshot),
        [DriverStatus::Crashed, DriverStatus::Ok]
    );
    assert_eq!(snapshot.drivers[0].faults[0].call.stage, Stage::Idle);
    assert_eq!(snapshot.joint_fault, None);
}

/// Plays a healthy machine, and has the first worker do this once it is calling its drivers.
fn interrupted_by(event: WorkerEvent) -> Snapshot {
    let drivers = [FakeDriver::with_devices(2), FakeDriver::with_devices(2)];
    let mut simulation = Simulation::new(&drivers, true);
    while !simulation.supervisor.snapshot().has_devices() {
        simulation.advance();
    }
    simulation
        .supervisor
        .on_event(simulation.now, WorkerId(0), event);
    simulation.run_to_end()
}

#[test]
fn what_no_driver_repeats_is_reported_as_our_own() {
    let crash = WorkerExit::Failed(Failure::new(FailureKind::Crashed, "SIGSEGV"));
    for (event, words) in [
        (WorkerEvent::Ended(crash), "died once (SIGSEGV)"),
        (
            WorkerEvent::Ended(WorkerExit::FromOutside("SIGKILL".into())),
            "was ended by SIGKILL",
        ),
        (
            WorkerEvent::Broken("sent a garbled message".into()),
            "sent a garbled message",
        ),
    ] {
        let snapshot = interrupted_by(event);
        assert_eq!(statuses(&snapshot), [DriverStatus::Ok; 2], "{words}");
        assert_eq!(snapshot.joint_fault, None, "{words}");
        assert!(
            last_values(&snapshot).iter().all(Option::is_some),
            "{words}"
        );
        assert!(
            snapshot.warnings[0].contains(words),
            "{:?}",
            snapshot.warnings
        );
    }
}

#[test]
fn a_worker_that_dies_before_it_loads_a_driver_is_an_error_and_no_empty_machine() {
    let mut simulation = Simulation::new(&[], true);
    let exit = WorkerExit::Failed(Failure::new(FailureKind::Exited, "exit status 127"));
    simulation
        .supervisor
        .on_event(Duration::ZERO, WorkerId(0), WorkerEvent::Ended(exit));
    assert_eq!(simulation.supervisor.next_deadline(), None);
    assert!(matches!(
        simulation.supervisor.finish(),
        Err(ProbeError::Worker(_))
    ));
}
