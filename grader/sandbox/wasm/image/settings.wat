;; A shared library that sets PYTHONHASHSEED before the interpreter starts. The seed is fixed at
;; that moment, and componentize-py has no option for it.
(module
  (@dylink.0 (mem-info (memory 32 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $base i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (data (global.get $base) "PYTHONHASHSEED=0\00")
  (func (export "__wasm_call_ctors")
    (drop (call $putenv (global.get $base)))))
