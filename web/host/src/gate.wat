;; The guest's one import. It traps if the run has stopped, so that Rust has returned before the
;; guest's frames are unwound.
(module
  (import "kindling" "serve" (func $serve (param i32 i64 i64 i64 i64) (result i64)))
  (import "kindling" "stopped" (func $stopped (result i32)))
  (func (export "host") (param i32 i64 i64 i64 i64) (result i64)
    (call $serve (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4))
    (if (call $stopped) (then unreachable))))
