//! Trying the table against the cluster's own data, and taking a sample or a profile of that data as the source.

use hivesmith_engine::cluster::{
    DEFAULT_SAMPLE, Fault, Problem, Profiling, Report, Sampling, Scope, Scratch, Task, Verification,
};
use hivesmith_engine::wording::grouped;
use hivesmith_engine::{Choice, Engine, Settings};
use leptos::prelude::*;

use super::{job_status, server_select};
use crate::components::{check_field, grid, text_field};
use crate::intake::Chosen;
use crate::jobs;
use crate::live::{Job, Live};
use crate::session::{Session, State};

#[derive(Clone, Copy)]
struct Form {
    session: Session,
    job: Job,
    partition: RwSignal<Option<String>>,
    database: RwSignal<Option<String>>,
    program: RwSignal<Option<String>>,
    reads_all: RwSignal<bool>,
    /// With the script that it was about.
    report: RwSignal<Option<(Report, Option<String>)>>,
}

pub fn panel(session: Session, live: Live) -> AnyView {
    let [partition, database, program] = [(); 3].map(|()| RwSignal::default());
    let form = Form {
        session,
        job: Job::new(live),
        partition,
        database,
        program,
        reads_all: RwSignal::default(),
        report: RwSignal::default(),
    };
    let lacks_location = move || session.settings.read().location.is_none();
    let cannot_read = move || form.job.is_busy() || lacks_location();
    let cannot_verify = move || cannot_read() || *session.state.read() != State::Done;
    let outcome = move || match &*form.report.read() {
        Some((report, script)) => {
            outcome(report, *script != session.with_result(|design| design.script.clone()))
        }
        None => view! { <p class="hint">{advice(lacks_location())}</p> }.into_any(),
    };
    view! {
        <div class="form">
            <button class="primary" disabled=cannot_verify on:click=move |_| form.verify()>"Verify on my cluster"</button>
            <div class="field">{server_select(live)}</div>
            {text_field("Partition", "The last with data".to_owned(), move || partition.get(), move |text| partition.set(text))}
            {text_field("Scratch database", "A new one".to_owned(), move || database.get(), move |text| database.set(text))}
            {check_field("Read everything", move || form.reads_all.get(), move |all| form.reads_all.set(all))}
        </div>
        {job_status(form.job)}
        <div data-testid="verdict" aria-live="polite">{outcome}</div>
        <div class="form">
            <button disabled=cannot_read on:click=move |_| form.sample()>"Take a sample as source"</button>
            <button disabled=cannot_read on:click=move |_| form.profile()>"Profile everything"</button>
            {text_field("Program on the cluster", "None: stream the lines".to_owned(), move || program.get(), move |uri| program.set(uri))}
        </div>
    }
    .into_any()
}

fn advice(lacks_location: bool) -> String {
    let first =
        if lacks_location { "First give the location of the files on the cluster, above. " } else { "" };
    format!(
        "{first}Verifying makes the table in a scratch database, compares its rows with the first {} lines at the \
         location, and removes what it made. It writes no data.",
        grouped(DEFAULT_SAMPLE)
    )
}

fn outcome(report: &Report, is_stale: bool) -> AnyView {
    let row = |Problem { kind, path, count, first, example }: &Problem| {
        let place = first.as_ref().map(ToString::to_string).unwrap_or_default();
        vec![kind.title().to_owned(), path.clone(), grouped(*count), example.clone(), place]
    };
    let heads = ["Problem", "Path", "Count", "Example", "First at"].map(str::to_owned).into();
    let class = if is_stale {
        ""
    } else if report.problems.is_empty() {
        "sound"
    } else {
        "fault"
    };
    view! {
        <p class="hint">
            {is_stale.then_some("The script has changed since this: ")}
            <strong class=class>{report.summary()}</strong>" "{report.notes.join(" ")}
        </p>
        {grid(heads, report.problems.iter().map(row).collect())}
    }
    .into_any()
}

impl Form {
    fn verify(self) {
        let Form { session, job, .. } = self;
        self.report.set(None);
        let scope = Scope {
            limit: (!self.reads_all.get()).then_some(DEFAULT_SAMPLE),
            partition: self.partition.get(),
        };
        job.start(async move {
            let (server, scratch) = self.scratch().await?;
            let settings: Settings = session.settings.get_untracked();
            let script = untrack(|| session.with_result(|design| design.script.clone()));
            let verification = session.survey.with_untracked(|survey| {
                let survey = survey.as_ref().ok_or("there are no files to make a table of")?;
                Verification::new(survey, &settings, scratch, scope).map_err(|error| error.to_string())
            })?;
            let (ours, theirs) = (settings.engine.title(), server.title());
            let mismatch =
                (ours != theirs).then(|| format!("The script is for {ours}, and the server is {theirs}."));
            let ran =
                job.on_cluster(verification.clean_up(), async |site| verification.run(site).await).await;
            let mut report =
                ran.map_err(|cause| format!("{cause}\n{}", mismatch.as_deref().unwrap_or_default()))?;
            report.notes.extend(mismatch);
            self.report.set(Some((report, script)));
            Ok(())
        });
    }

    fn sample(self) {
        let Form { session, job, .. } = self;
        let location = session.settings.read().location.clone().unwrap_or_default();
        job.start(async move {
            let (server, scratch) = self.scratch().await?;
            let sampling =
                Sampling::new(&location, DEFAULT_SAMPLE, scratch).map_err(|error| error.to_string())?;
            let files = job.on_cluster(sampling.clean_up(), async |site| sampling.run(site).await).await?;
            session.open(files.into_iter().map(|file| Chosen::named(file.path, &file.text)).collect());
            session.change(|settings| settings.engine = server);
            Ok(())
        });
    }

    fn profile(self) {
        let Form { session, job, .. } = self;
        let (Settings { location, read, .. }, program) = (session.settings.get(), self.program.get());
        job.start(async move {
            let (server, scratch) = self.scratch().await?;
            let profiling =
                Profiling::new(&location.unwrap_or_default(), program.as_deref(), &read, false, scratch);
            let profiling = profiling.map_err(|error| error.to_string())?;
            let pool = session.pool();
            let scan = async |task: &Task, rows: String| {
                jobs::profile_rows(&pool, task, &rows).await.map_err(Fault::Stopped)
            };
            let profiled =
                job.on_cluster(profiling.clean_up(), async |site| profiling.run(site, scan).await).await?;
            session.open(vec![Chosen::named("cluster.profile".to_owned(), &profiled.text)]);
            session.change(|settings| settings.engine = server);
            session.notice.set(
                profiled
                    .refusal
                    .map(|why| Ok(format!("The lines were streamed, as the program did not run: {why}"))),
            );
            Ok(())
        });
    }

    async fn scratch(self) -> Result<(Engine, Scratch), String> {
        let server = self.job.live.engine().await?;
        let random = (js_sys::Math::random() * u64::MAX as f64) as u64;
        let scratch = Scratch::new(server, random, self.database.get_untracked().as_deref());
        Ok((server, scratch.map_err(|error| error.to_string())?))
    }
}
