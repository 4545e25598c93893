//! The worker's tasks, on real blobs in a real worker.

#![cfg(target_family = "wasm")]

use std::cell::Cell;
use std::rc::Rc;

use hivesmith_engine::convert::Recipe;
use hivesmith_engine::{Conversion, Input, Part, ReadOptions, Settings, Survey, Surveyor, design};
use hivesmith_web::protocol::{self, Attached, News, Outcome, Task};
use hivesmith_web::worker::Tasks;
use js_sys::Array;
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

    let split = Task::Split { inputs: vec![input()], options: ReadOptions::default() };
    let Ok((Outcome::Parts(parts), _)) = tasks.run(split, &attached(vec![file.clone()])).await else {
        panic!("no parts")
    };
    assert_eq!(parts.len(), 2);
    let in_parts = survey(&mut tasks, parts.into_iter().map(|(part, _)| part).collect(), &file).await;

    let mut surveyor = Surveyor::new(ReadOptions::default());
    surveyor.read(&Part::whole(input()), &text.as_bytes(), &mut |_| {}).unwrap();
    let script = |survey: &Survey| design(survey, &Settings::default()).unwrap().script;
    assert_eq!(script(&in_parts), script(&surveyor.survey()));
    assert_eq!(read_bytes.get(), text.len() as u64);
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

fn attached(blobs: Vec<Blob>) -> Attached {
    Attached { blobs, buffer: None }
}

fn input() -> Input {
    Input { index: 0, label: "data.json".into(), path: Some("data.json".into()) }
}

fn blob(text: &str) -> Blob {
    Blob::new_with_str_sequence(&Array::of1(&text.into())).unwrap()
}
