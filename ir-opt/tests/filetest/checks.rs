//! The meaning of `CHECK` lines.

use ir_opt::filetest::{Suite, Verdict};

use super::{assert_fails, run};

fn check(program: &str, checks: &str, output: &str) -> Verdict {
    let test = format!("// RUN: {program} %S/checks < %S/output");
    run(&Suite::new(), &[("test.mlir", &test), ("checks", checks), ("output", output)])
}

#[test]
fn verdicts_are_those_of_llvm() {
    let rows = include_str!("cases.txt").lines().filter(|row| !row.is_empty());
    for row in rows.filter(|row| !row.starts_with('#')) {
        for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let text = format!("{row} ").replace('⏎', newline).replace('⇥', "\t");
            let cells: Vec<_> = text.split(" ¦ ").collect();
            let [expected, flags, checks, output] = cells[..] else { panic!("{row}") };
            let output = output.strip_suffix(' ').unwrap_or(output);
            let passes = |program: &str| {
                let [checks, output] = [checks, output].map(|text| format!("{mark}{text}"));
                let verdict = check(&format!("{program} {flags}"), &checks, &output);
                assert!(!format!("{verdict:?}").contains("panicked"), "{row}");
                verdict == Verdict::Passed
            };
            let verdict = match (passes("FileCheck"), passes("not FileCheck")) {
                (true, false) => "pass",
                (false, true) => "fail",
                (false, false) => "wrong",
                (true, true) => "both",
            };
            assert_eq!(verdict, expected, "{row}");
        }
    }
}

#[test]
fn a_failure_names_its_check_and_shows_where_the_search_stood() {
    let checks = "CHECK-LABEL: @f\nCHECK: [[X:%.*]] = one\nCHECK: use [[X]]\nCHECK-LABEL: @g";
    let report = "/checks:3: no match
    CHECK: use [[X]]
    where [[X]] is \"%0\"
  in the output:
     1 | @f
     2 | %0 = one
       |         ^ the search started here
     3 | use %1
     4 | @g
       |   ^ it ended here, with the next label
     5 | use %0
";
    assert_fails(check("FileCheck", checks, "@f\n%0 = one\nuse %1\n@g\nuse %0"), report);
}

#[test]
fn a_report_on_long_output_is_short() {
    let output = format!("a\n{}{}b", "x\n".repeat(1000), "é".repeat(100_000));
    let verdict = check("FileCheck", "CHECK: a\nCHECK-NEXT: b", &output);
    assert!(matches!(&verdict, Verdict::Failed(report) if report.len() < 2000));
    assert_fails(verdict.clone(), "the match is 1001 lines after the previous one");
    assert_fails(verdict, &format!("éb\n       | {:80}^ the match is here", ""));
}

#[test]
fn long_files_and_long_lines_are_matched() {
    let (mut checks, mut output) = (String::new(), String::new());
    for index in 0..2000 {
        checks += &format!("CHECK: [[V:%.*]] = op{index}\nCHECK-NOT: x\nCHECK: use [[V]]\n");
        output += &format!("%{index} = op{index}\n{}use %{index}\n", "filler\n".repeat(50));
    }
    checks += "CHECK: [[V:%.*]] = dense<{{.*}}> : [[T:i1|i16]] to [[T]]";
    output += &format!("%c = dense<{}> : i16 to i16", "1, ".repeat(10_000));
    assert_eq!(check("FileCheck --implicit-check-not=z", &checks, &output), Verdict::Passed);
}

#[test]
fn patterns_past_a_limit_are_refused() {
    let choices = |count| format!("CHECK: {}", "{{a|b}},".repeat(count));
    assert_eq!(check("FileCheck", &choices(500), &"a,".repeat(500)), Verdict::Passed);
    assert_fails(check("FileCheck", &choices(501), "a"), "1000 parts");
    let words: String = (0..3000).map(|index| format!(" v{index}")).collect();
    assert_fails(check("FileCheck", "CHECK: [[X:.+]] [[X]];", &(words + ";")), "too many ways");
    let nested = format!("CHECK: [[#{}1]]", "(".repeat(100_000));
    assert_fails(check("FileCheck", &nested, "1"), "at most 64 deep");
    assert_fails(check("FileCheck", "CHECK: {{(((a{255}){255}){255})}}", "a"), "too complex");
}
