package io.lockstep.app.http;

/** What a request gets. The body is sent as UTF-8. */
record Answer(int status, String type, String body) {
  static Answer refusal(int status, String sentence) {
    return new Answer(status, "text/plain", sentence + "\n");
  }
}
