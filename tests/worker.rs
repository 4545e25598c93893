//! The worker's tasks, on real blobs in a real worker.

#![cfg(target_family = "wasm")]

use std::cell::Cell;
use std::io::Write;
use std::rc::Rc;

use flate2::write::GzEncoder;
use flate2::{Compression, GzBuilder};
use hivesmith_engine::convert::Recipe;
use hivesmith_engine::{Conversion, Error, Input, Part, ReadOptions, Settings, Survey, Surveyor, design};
use hivesmith_web::browser::blob_of;
use hivesmith_web::protocol::{self, Attached, News, Outcome, Task};
use hivesmith_web::worker::Tasks;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{Blob, FileReaderSync};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

#[wasm_bindgen_test]
async fn a_file_read_in_parts_gives_the_script_of_one_pass_and_counts_each_byte_once() {
    let padding = "x".repeat(4000);
    let text: String =
        (0..4500).map(|id| format!("{{\"p\":\"{padding}\",\"k{}\":{id}}}\n", id / 1100)).collect();
    let file = blob(&text);
    let read_bytes = Rc::new(Cell::new(0));
    let counter = read_bytes.clone();
    let mut tasks = Tasks::new(move |news| {
        if let News::Advanced(bytes) = news {
            counter.update(|read| read + bytes);
        }
    });

    let split = Task::Split { input: input(), options: ReadOptions::default(), part_bytes: 10 << 20 };
    let Ok((Outcome::Parts(parts), _)) = tasks.run(split, &attached(vec![file.clone()])).await else {
        panic!("no parts")
    };
    assert_eq!(parts.len(), 2);
    let in_parts = survey(&mut tasks, parts, &file).await;

    assert_eq!(told(&in_parts), told(&in_one_pass(text.as_bytes()).unwrap()));
    assert_eq!(read_bytes.get(), text.len() as u64);
}

#[wasm_bindgen_test]
async fn a_stream_is_cut_without_changing_a_finding_or_its_line() {
    let lines = records(7_000_000);
    let long = format!("{{\"long\":\"{}\"}}\n", "x".repeat(5_000_000));
    let document = format!("[\n{}{{}}]", lines.replace("}\n", "},\n"));
    for text in [
        format!("{lines}{{\"cut\":\n{lines}{{\"late\":null}}"),
        format!("{lines}{long}{lines}# late\n"),
        format!("\u{feff}{}", lines.replace('\n', "\r\n")),
        document,
    ] {
        let streamed = survey(&mut Tasks::new(|_| {}), vec![Part::whole(input())], &blob(&text)).await;
        assert_eq!(told(&streamed), told(&in_one_pass(text.as_bytes()).unwrap()));
    }
}

#[wasm_bindgen_test]
async fn an_error_late_in_a_stream_names_its_line() {
    let text = format!("{}{}\n", records(7_000_000), "[".repeat(300));
    let task = Task::Read { parts: vec![Part::whole(input())], options: ReadOptions::default() };
    let error = Tasks::new(|_| {}).run(task, &attached(vec![blob(&text)])).await.err().unwrap().to_string();
    assert_eq!(error, in_one_pass(text.as_bytes()).unwrap_err().to_string());
    assert!(error.contains(&format!("line {}", text.lines().count())), "{error}");
}

/// The second has so many empty members in its middle that one step needs more than was fetched ahead.
#[wasm_bindgen_test]
async fn stretches_join_to_the_unpacked_file() {
    let text = records(10_000_000);
    let member = |text: &str, level| {
        let mut packer = GzEncoder::new(Vec::new(), level);
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    let ((head, tail), stored) = (text.split_at(3_000_000), Compression::none());
    let mut padder = GzBuilder::new().extra([0; 60_000]).write(Vec::new(), stored);
    padder.try_finish().unwrap();
    for file in [
        member(&text, Compression::fast()),
        [member(head, stored), padder.get_ref().repeat(100), member(tail, stored)].concat(),
    ] {
        let mut tasks = Tasks::new(|_| {});
        let mut attached = attached(vec![blob_of(&file)]);
        let buffer = attached.buffer.insert(ArrayBuffer::new(4 << 20)).clone();
        let (mut joined, mut packed_bytes, size) = (Vec::new(), 0, attached.blobs[0].size());
        while let (Outcome::Stretch(Some(stretch)), _) = tasks
            .run(Task::Unpack { input: input(), options: ReadOptions::default() }, &attached)
            .await
            .unwrap()
        {
            assert_eq!(stretch.part.start, joined.len() as u64);
            joined.extend(Uint8Array::new(&buffer).subarray(0, stretch.length).to_vec());
            assert!(joined.ends_with(b"}\n"));
            packed_bytes += stretch.packed_bytes;
            attached.blobs.clear();
        }
        assert!(joined == text.as_bytes());
        assert_eq!(packed_bytes as f64, size);
    }
}

#[wasm_bindgen_test]
async fn a_rehearsal_gives_a_script_and_leaves_nothing_behind() {
    let mut tasks = Tasks::new(|_| {});
    let Ok((Outcome::Survey(rehearsed), _)) = tasks.run(Task::Rehearse, &Attached::default()).await else {
        panic!("no survey")
    };
    assert!(told(&rehearsed).0.contains("order_id"));
    assert_eq!(survey(&mut tasks, vec![Part::whole(input())], &blob("{\"a\":1}\n")).await.records(), 1);
}

#[wasm_bindgen_test]
async fn a_worker_forgets_a_survey_that_it_has_handed_over() {
    let mut tasks = Tasks::new(|_| {});
    let first = survey(&mut tasks, vec![Part::whole(input())], &blob("{\"a\":1}\n{\"a\":2}\n")).await;
    let second = survey(&mut tasks, vec![Part::whole(input())], &blob("{\"b\":1}\n")).await;
    assert_eq!((first.json.records(), second.json.records()), (2, 1));
}

#[wasm_bindgen_test]
async fn the_deepest_survey_survives_a_message() {
    let text = format!("{}1{}", "{\"a\":".repeat(199), "}".repeat(199));
    let sent = survey(&mut Tasks::new(|_| {}), vec![Part::whole(input())], &blob(&text)).await;
    let (received, _) =
        protocol::decode::<Survey>(protocol::encode(&sent, Attached::default()).unwrap().0).unwrap();
    assert!(received == sent);
}

#[wasm_bindgen_test]
async fn a_conversion_of_several_chunks_is_whole() {
    let record = format!("{{\"p\":\"{}\"}}", "x".repeat(4000));
    let file = blob(&format!("[\n{}\n]", vec![record.as_str(); 2500].join(",\n")));
    let recipe = Recipe::new(Conversion::JsonLines, &Default::default(), &Default::default()).unwrap();
    let bundle = hivesmith_engine::folders::Bundle::new(&[input()], &Survey::default(), recipe.to);
    let task =
        Task::Convert { inputs: vec![input()], recipe: Box::new(recipe), bundle, keeps_rejects: false };
    let Ok((Outcome::Converted { records: 2500, .. }, files)) =
        Tasks::new(|_| {}).run(task, &attached(vec![file])).await
    else {
        panic!("not all records were converted")
    };
    assert!(
        FileReaderSync::new().unwrap().read_as_text(&files[0]).unwrap() == format!("{record}\n").repeat(2500)
    );
}

async fn survey(tasks: &mut Tasks, parts: Vec<Part>, file: &Blob) -> Survey {
    let blobs = vec![file.clone(); parts.len()];
    tasks.run(Task::Read { parts, options: ReadOptions::default() }, &attached(blobs)).await.unwrap();
    let Ok((Outcome::Survey(survey), _)) = tasks.run(Task::Finish, &Attached::default()).await else {
        panic!("no survey")
    };
    *survey
}

fn in_one_pass(file: &[u8]) -> Result<Survey, Error> {
    let mut surveyor = Surveyor::new(ReadOptions::default());
    surveyor.read(&Part::whole(input()), &file, &mut |_| {}).map(|()| surveyor.survey())
}

fn told(survey: &Survey) -> (String, Vec<String>) {
    let design = design(survey, &Settings::default()).unwrap();
    (design.script, design.findings.iter().map(ToString::to_string).collect())
}

fn records(bytes: usize) -> String {
    (0..bytes / 200).map(|id| format!("{{\"id\":{id},\"p\":\"{:x<180}\"}}\n", "")).collect()
}

fn attached(blobs: Vec<Blob>) -> Attached {
    Attached { blobs, buffer: None }
}

fn input() -> Input {
    Input { index: 0, label: "data.json".into(), path: Some("data.json".into()) }
}

fn blob(text: &str) -> Blob {
    Blob::new_with_str_sequence(&Array::of1(&text.into())).unwrap()
}
