// What exercises and "Edit and run" share: an editor, its buttons, and a job's result.

import { createArchiveControls } from "./archive_controls.js";
import { createButton, createCode, createElement, createParagraph, downloadFile, setChildren } from "./dom.js";
import { runtime, TIMEOUT_SECONDS } from "./runtime.js";
import { editors, SavedEditor } from "./saved_editor.js";

const LOOP_HINT = "Look for a loop that never ends, such as a while whose condition stays true.";
const AVAILABLE_PACKAGES = "Python in this page has only NumPy, the standard library and bandits.";

export class Panel {
  result = createElement("div", { className: "result", role: "status" });
  staleNotice = createElement("p", { className: "stale-notice", ariaLive: "polite" });
  printed = createElement("pre", { tabIndex: 0 });
  output = createElement("div", { className: "output", hidden: true }, createParagraph("Your code printed:"), this.printed);
  stopButton = Object.assign(createButton("Stop", () => runtime.stopJob()), { hidden: true });

  // `actions` maps the text of each button that starts a job to its handler.
  render(box, { name, starter, label, filename, actions, extraButtons = [], footer }) {
    Object.assign(this, { box, filename });
    const [[primaryText, primaryAction]] = Object.entries(actions);
    const helpText = `Ctrl+Enter ${primaryText.toLowerCase()}s. Esc, then Tab, leaves the editor.`;
    const help = createElement("span", { className: "help", id: `editor-help-${editors.length}` }, helpText);
    const startAction = (action) => {
      if (this.isBusy) return;
      this.retryAction = () => startAction(action);
      action();
    };
    this.editor = new SavedEditor({
      name,
      starter,
      attributes: { "aria-label": label, "aria-describedby": help.id },
      onChange: () => this.updateStaleNotice(),
      onSubmit: () => startAction(primaryAction),
    });
    this.editor.loadStoredCode();
    // `detail` is 2 for the second click of a double click.
    this.jobButtons = Object.entries(actions).map(([text, action]) =>
      createButton(text, ({ detail }) => detail < 2 && startAction(action), text === primaryText ? "primary" : ""),
    );
    const buttons = [
      this.jobButtons,
      createButton("Download", () => downloadFile(filename, this.editor.code, "text/x-python")),
      createButton("Reset", () => confirm("Replace your code with the original?") && (this.editor.code = starter)),
      extraButtons,
      this.stopButton,
    ];
    box.className = "editor";
    setChildren(
      box,
      this.editor.view.dom,
      createElement("div", { className: "bar" }, buttons, help),
      [this.editor.notice, this.staleNotice, this.result, this.output, footer],
      createArchiveControls(editors),
    );
  }

  // Everything that the reader can change, and on which a result depends.
  getInputs() {
    return this.editor.code;
  }

  updateStaleNotice() {
    const isStale = this.resultInputs !== undefined && this.resultInputs !== this.getInputs();
    if (isStale === this.box.hasAttribute("data-stale")) return;
    this.box.toggleAttribute("data-stale", isStale);
    this.staleNotice.textContent = isStale ? "Out of date: you have made changes since this result." : "";
  }

  showResult(status, headline, ...details) {
    this.result.dataset.status = status;
    setChildren(this.result, createElement("p", { className: "headline" }, headline), details);
  }

  showError({ message, line, missing_package, hint }) {
    const source = line && this.submittedCode.split("\n")[line - 1]?.trim();
    this.showResult(
      "error",
      message,
      line && createParagraph(createButton(`Line ${line}`, () => this.editor.selectLine(line), "link"), " ", createCode(source)),
      missing_package && createParagraph(AVAILABLE_PACKAGES),
      hint && createParagraph(hint),
    );
  }

  showPackageAdvice(headline, reason, ...advice) {
    this.showResult("ungraded", headline, createParagraph(reason), createParagraph(AVAILABLE_PACKAGES, " ", advice));
  }

  // Returns whether Python can start, and otherwise says what to do.
  requireServer(...alternative) {
    if (location.protocol !== "file:") return true;
    const advice = ["Run ", createCode("python -m http.server"), " in the book's directory and open the address it prints"];
    const headline = "A browser cannot start Python for a page opened from disk.";
    this.showResult("error", headline, createParagraph(advice, alternative, "."));
    return false;
  }

  setBusy(isBusy) {
    this.isBusy = isBusy;
    if (!isBusy && document.activeElement === this.stopButton) this.jobButtons[0].focus();
    this.stopButton.hidden = !isBusy;
    // Not `disabled`, which would take the keyboard's focus away.
    for (const button of this.jobButtons) button.setAttribute("aria-disabled", isBusy);
  }

  // Runs `request` on the editor's code. `handlers` maps types of message to functions.
  startJob(request, runningText, handlers) {
    this.submittedCode = this.editor.code;
    this.resultInputs = this.getInputs();
    this.updateStaleNotice();
    this.printed.textContent = "";
    this.output.hidden = true;
    this.setBusy(true);

    const showRunning = () => this.showResult("running", runningText);
    const showFailure = (headline, ...details) => this.showResult("error", headline, details.filter(Boolean).map((text) => createParagraph(text)));
    const progress = createElement("p", { ariaHidden: true });
    const defaultHandlers = {
      loading: ({ byteCount }) => {
        if (!progress.isConnected) this.showResult("loading", "Starting Python. The first time, this downloads about 20 MB…", progress);
        if (byteCount) progress.textContent = `${(byteCount / 1e6).toFixed(1)} MB`;
      },
      queued: showRunning,
      started: showRunning,
      printed: ({ text }) => {
        this.printed.append(text);
        this.output.hidden = false;
      },
      slow: () => this.showResult("running", runningText, createParagraph(`This is taking a long time. ${LOOP_HINT}`)),
      timeout: () => showFailure(`Stopped at the time limit of ${TIMEOUT_SECONDS} seconds.`, LOOP_HINT),
      stopped: () => this.showResult("stopped", "Stopped. Your code is unchanged."),
      crashed: ({ reason }) => showFailure("Python crashed. Your code is unchanged.", reason),
      "load-failed": ({ reason }) => {
        showFailure("Python could not be downloaded. Are you offline?", reason);
        this.result.append(createButton("Try again", () => (this.jobButtons[0].focus(), this.retryAction())));
      },
    };
    runtime.startJob({ ...request, code: this.submittedCode }, (message) => {
      (handlers[message.type] ?? defaultHandlers[message.type])?.(message);
      if (message.isFinal) this.setBusy(false);
    });
  }
}
