use std::fs;

use ir_opt::Tool;

/// The report on `program` after `passes`.
fn report(passes: &[&str], program: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my report=1.html");
    let flag = format!("--memory-report={}", file.display());
    let outcome = Tool::new().run(passes.iter().copied().chain([flag.as_str()]), program);
    assert!(outcome.success, "{outcome:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    fs::read_to_string(file).unwrap()
}

#[test]
fn text_from_the_program_stays_text() {
    let program = r#"
        !t = memref<4xf32, "<script>space">
        func.func @"<script>name&"(%x: !t) {
          %a = memref.alloc() : !t loc("<script>label"("\22><script>/<script>file":1:2))
          %b = memref.alloc() : !t loc("<script>bare")
          memref.copy %x, %a : !t to !t loc(fused<"<script>reason">["write"("<script>place":3:4)])
          return
        }
        func.func @other() {
          %a = memref.alloca() : memref<f32>
          return
        }"#;
    let page = report(&[], program);
    assert!(!page.contains("<script"), "{page}");
    for word in ["space", "name&amp;", "label", "file:1:2", "bare", "reason", "place:3:4"] {
        assert!(page.contains(&format!("&lt;script&gt;{word}")), "no {word} in {page}");
    }
    assert!(page.contains(r#"title="&quot;&gt;&lt;script"#));
}

#[test]
fn the_peak_counts_what_lives_together_also_in_an_arena() {
    let program = "
        func.func private @use(memref<100xf32>, memref<50xf32>)
        func.func @f(%n: index) -> memref<?xf32> {
          %a = memref.alloc() : memref<100xf32>
          %b = memref.alloc() : memref<50xf32>
          call @use(%a, %b) : (memref<100xf32>, memref<50xf32>) -> ()
          %c = memref.alloc() : memref<50xf32>
          call @use(%a, %c) : (memref<100xf32>, memref<50xf32>) -> ()
          %r = memref.alloc(%n) : memref<?xf32>
          return %r : memref<?xf32>
        }";
    assert!(report(&[], program).contains("Peak<dd>800 B + dynamic"));
    assert!(
        report(&["--buffer-deallocation-pipeline"], program).contains("Peak<dd>600 B + dynamic")
    );
    let planned = report(&["--plan-memory"], program);
    assert!(planned.contains("Peak<dd>704 B + dynamic") && planned.contains("Arena<dd>704 B"));
}

#[test]
fn a_file_that_cannot_be_written_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let flag = format!("--memory-report={}", folder.path().join("missing/a.html").display());
    let outcome = Tool::new().run([flag], "");
    assert!(!outcome.success && outcome.stderr.contains("cannot write"), "{outcome:?}");
}
