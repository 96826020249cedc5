"""The command table. Each command imports its dependencies lazily, so `--help` is fast."""

import typer

from desktop.cli import (
    courses,
    doctor,
    export,
    feedback,
    fit,
    import_words,
    lab,
    merge,
    replay,
    report,
    script,
    sense,
    simulate,
    study,
    train,
    window,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(window.open_app)
app.command("demo")(window.show_demo)
app.command("courses")(courses.list_courses)
app.command("script")(script.run_script_command)
app.command("sense")(sense.sense_attention)
app.command("import")(import_words.import_words)
app.command("export")(export.export_records)
app.command("merge")(merge.merge_records)
app.command("report")(report.create_report)
app.command("study")(study.check_study)
app.command("replay")(replay.replay_sessions)
app.command("simulate")(simulate.compare_teachers)
app.command("train")(train.train_policy)
app.command("fit")(fit.fit_model)
app.command("predict")(fit.predict_answers)
app.command("feedback")(feedback.parse_feedback)
app.command("doctor")(doctor.run_diagnostics)
app.add_typer(lab.app, name="lab")
