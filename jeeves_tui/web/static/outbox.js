// The photos that the laptop does not have yet. Each may be the only copy, so the browser keeps it across a reload.

const STALLED = 30000; // ms in which an upload makes no headway, after which it is given up
const HOPELESS = [400, 413, 422]; // the photo itself is refused, so another try would end the same way

const outcome = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

const database = (async () => {
  const request = indexedDB.open("jeeves");
  request.onupgradeneeded = () => request.result.createObjectStore("photos", { keyPath: "id" });
  return outcome(request);
})().catch(() => null);

// Answers with nothing where the browser stores nothing, as some do in private. The photos are sent all the same.
async function inStore(act) {
  try {
    const change = (await database).transaction("photos", "readwrite"), request = act(change.objectStore("photos"));
    await new Promise((resolve, reject) => ([change.oncomplete, change.onabort] = [resolve, reject]));
    return request.result;
  } catch {
    return undefined;
  }
}

export class Outbox {
  #queue = []; // the first is on its way
  #failed = [];
  #refused = []; // sentences
  #unstored = new Set();
  #sent = 0; // photos, since the queue was last empty
  #done = 0; // share of the one on its way

  // `purpose` tells what the laptop wants photos for now, so that none goes by itself to another puzzle.
  constructor(purpose, changed, answered) {
    Object.assign(this, { purpose, changed, answered });
    addEventListener("beforeunload", (event) => this.#unstored.size && event.preventDefault());
  }

  get progress() {
    const all = this.#sent + this.#queue.length, doing = all > 1 ? `Sending photo ${this.#sent + 1} of ${all}` : "Sending the photo";
    return this.#queue.length ? { doing, done: this.#done } : null;
  }

  get failures() {
    const count = this.#failed.length, why = new Set(this.#failed.map((photo) => photo.why).filter(Boolean));
    return count ? [`${count > 1 ? `${count} photos have` : "A photo has"} not reached the laptop.`, ...why].join(" ") : "";
  }

  get refusals() {
    return this.#refused;
  }

  forgetRefusals() {
    this.#refused = [];
  }

  // The bytes are read now, since Android refuses to send a file that its gallery has touched since it was chosen.
  add(files, mostBytes) {
    const batch = Date.now(), purpose = this.purpose();
    this.forgetRefusals();
    files.forEach((file, number) => {
      const photo = { id: [batch, number], label: files.length > 1 ? file.name : "", type: file.type, purpose };
      if (file.size > mostBytes) return this.#refuse(photo, `That photo is too large: the limit is ${mostBytes / 1e6} MB.`);
      this.#unstored.add(photo);
      photo.ready = file.arrayBuffer().then(async (bytes) => {
        photo.bytes = bytes;
        if (await inStore((store) => store.put({ ...photo, ready: null }))) this.#unstored.delete(photo);
      }).catch(() => {});
      this.#send([photo]);
    });
    this.changed();
  }

  // Take up what an earlier page left.
  async recall() {
    const held = new Set([...this.#queue, ...this.#failed].map((photo) => String(photo.id)));
    const stored = (await inStore((store) => store.getAll())) ?? [];
    this.#failed.push(...stored.filter((photo) => !held.has(String(photo.id))));
    this.resume();
  }

  resume() {
    const due = this.#failed.filter((photo) => photo.purpose === this.purpose());
    this.#failed = this.#failed.filter((photo) => !due.includes(photo));
    this.#send(due);
  }

  retry() {
    for (const photo of this.#failed) photo.purpose = this.purpose();
    this.resume();
  }

  discard() {
    for (const photo of this.#failed.splice(0)) this.#forget(photo);
    this.changed();
  }

  // One after another, so that the photos get their letters in order. The laptop answers before it reads them.
  async #send(photos) {
    const underWay = this.#queue.length;
    this.#queue.push(...photos);
    this.changed();
    while (!underWay && this.#queue.length) {
      await this.#deliver(this.#queue[0]);
      this.#queue.shift();
      [this.#sent, this.#done] = [this.#queue.length ? this.#sent + 1 : 0, 0];
      this.answered();
    }
  }

  async #deliver(photo) {
    await photo.ready;
    let answer = { status: 0, responseText: "" };
    if (!photo.bytes) answer = { status: 400, responseText: "The phone could not read that photo. Choose it again." };
    else if (photo.purpose === this.purpose()) answer = await this.#post(photo);
    if (HOPELESS.includes(answer.status)) this.#refuse(photo, answer.responseText);
    else if (answer.status !== 200) return this.#failed.push(Object.assign(photo, { why: answer.responseText }));
    await this.#forget(photo);
  }

  // It is not `fetch`, which tells nothing of an upload's progress.
  #post({ id, label, type, bytes }) {
    return new Promise((resolve) => {
      const post = new XMLHttpRequest();
      let watch;
      const reached = (done) => {
        clearTimeout(watch);
        watch = setTimeout(() => post.abort(), STALLED);
        this.#done = done;
        this.changed();
      };
      post.open("POST", `photos?${new URLSearchParams({ label, batch: id[0] })}`);
      post.setRequestHeader("X-Jeeves", "1");
      post.upload.onprogress = (event) => reached(event.loaded / event.total || 0);
      post.onloadend = () => {
        clearTimeout(watch);
        resolve(post);
      };
      reached(0);
      post.send(new Blob([bytes], { type }));
    });
  }

  #refuse({ label }, why) {
    this.#refused.push(label ? `${label}: ${why}` : why);
  }

  #forget(photo) {
    this.#unstored.delete(photo);
    return inStore((store) => store.delete(photo.id));
  }
}
