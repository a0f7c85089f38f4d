"""Runs one step's code. The job comes on standard input, and the report leaves on descriptor 3."""
import json
import os
import resource
import sys

FILE = "<code>"


def describe(error):
    """An exception's type and message, and the last line of the author's that it passed."""
    line, text, trace = 0, str(error), error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == FILE:
            line = trace.tb_lineno
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.filename == FILE:
        line, text = error.lineno or 0, error.msg
    return {"raised": type(error).__name__, "message": text[:1000], "line": line}


def call(job):
    module = sys.modules["step"] = type(sys)("step")
    try:
        exec(compile(job["source"], FILE, "exec"), vars(module))
        if not callable(vars(module).get("main")):
            return {"message": "the code must define main(inputs)"}
        return {"returned": {"result": module.main(job.get("inputs") or {})}}
    except BaseException as error:
        return describe(error)


def encode(outcome):
    return json.dumps(outcome, allow_nan=False, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def run():
    job, report, stdout = json.load(sys.stdin), os.fdopen(3, "wb"), sys.stdout
    for name, most in job["limits"].items():
        resource.setrlimit(getattr(resource, "RLIMIT_" + name), (most, most))
    # This says that the sandbox works. It raises if the bot has died meanwhile.
    os.write(3, b"\n")
    stdout.reconfigure(errors="replace")
    outcome = call(job)
    try:
        encoded = encode(outcome)
    except Exception as error:
        encoded = encode({"message": "what main returned is not JSON: " + (str(error) or type(error).__name__)})
    if not stdout.closed:
        stdout.flush()
    report.write(encoded)
    report.flush()
    os._exit(0)


run()
