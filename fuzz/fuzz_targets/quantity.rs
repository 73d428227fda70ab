#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| kubeverdict::hosts::fuzz::quantity(text));
