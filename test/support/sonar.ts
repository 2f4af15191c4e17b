// A fake of SonarQube and its scanner, written from their documented contract. Its one rule forbids `var`.
import fs from 'node:fs';
import path from 'node:path';
import { listen, readBody, sendJson } from './http.ts';
import { REPOSITORY_PATH, removeDir, tempDir } from './shell.ts';

export const VAR_RULE = 'javascript:S3504';
export const VAR_MESSAGE = 'Declare this with let or const.';
const MAX_PAGE_SIZE = 500;
const MAX_RESULTS = 10_000;

/** Uploads all that it can see. Its receipt names a closed port, which a client must not follow. */
const SCANNER = `#!${process.execPath}
const fs = require('node:fs');
const properties = Object.fromEntries(process.argv.slice(2).map((arg) => arg.slice(2).split('=')));
const base = properties['sonar.projectBaseDir'];
const entries = fs.readdirSync(base, { recursive: true }).filter((name) => !fs.statSync(base + '/' + name).isDirectory());
const files = Object.fromEntries(entries.map((name) => [name, fs.readFileSync(base + '/' + name, 'utf8')]));
fetch(process.env.SONAR_HOST_URL + '/api/ce/submit', {
  method: 'POST',
  headers: { authorization: 'Basic ' + btoa(process.env.SONAR_TOKEN + ':') },
  body: JSON.stringify({ properties, files, env: process.env }),
}).then(async (response) => {
  if (!response.ok) throw new Error('ERROR Not authorized with ' + process.env.SONAR_TOKEN);
  const { taskId } = await response.json();
  fs.writeFileSync(properties['sonar.scanner.metadataFilePath'], 'serverUrl=http://127.0.0.1:9\\nceTaskId=' + taskId + '\\n');
}).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
`;

export class SonarServer {
  token = 'stand-in-token-of-the-sonar-server';
  /** Every upload, as `{ properties, files, env }` and the `visibility` that its project then had. */
  scans = [];
  projects = new Map();
  /** How each analysis ends. */
  ending = 'SUCCESS';
  /** Replaces the gate's verdict, which is otherwise ERROR for any new issue. */
  gate;
  /** Deleting a project and changing its visibility both take this permission. */
  mayAdminister = true;
  mayCreate = true;
  /** The new security hotspots of every project, which are no issues. */
  hotspots = [];
  /** The statuses with which the next requests fail. */
  failures = [];
  /** Replaces the visibility that a new project is asked to have. */
  forcedVisibility;
  #tasks = [];

  static async start() {
    const sonar = new SonarServer();
    const bin = tempDir('redgreen-scanner-');
    fs.writeFileSync(path.join(bin, 'sonar-scanner'), SCANNER, { mode: 0o755 });
    const { url, close } = await listen(async (request, response) => {
      sendJson(response, ...sonar.#answer(request, await readBody(request)));
    });
    const env = { SONAR_HOST_URL: url, SONAR_TOKEN: sonar.token, PATH: `${REPOSITORY_PATH}:${bin}` };
    return Object.assign(sonar, { url, bin, env, close: () => close().then(() => removeDir(bin)) });
  }

  #answer({ method, url, headers }, body) {
    if (headers.authorization !== `Basic ${btoa(`${this.token}:`)}`) return [401, {}];
    if (this.failures.length > 0) return [this.failures.shift(), {}];
    const { pathname, searchParams } = new URL(url, 'http://localhost');
    const query = Object.fromEntries(searchParams);
    const routes = {
      'POST /api/ce/submit': () => this.#submit(JSON.parse(body)),
      'GET /api/ce/task': () => this.#poll(this.#tasks[query.id]),
      'GET /api/qualitygates/project_status': () => this.#status(query.analysisId),
      'GET /api/issues/search': () => this.#search(query),
      'GET /api/hotspots/search': () => this.#hotspots(query),
      'GET /api/components/search': () => this.#list(query),
      'GET /api/components/show': () => this.#show(query.component),
      'POST /api/projects/create': () => this.#create(query),
      'POST /api/projects/update_visibility': () => this.#setVisibility(query),
      'POST /api/projects/delete': () => [this.mayAdminister && this.projects.delete(query.project) ? 204 : 403],
    };
    return routes[`${method} ${pathname}`]?.() ?? [404, {}];
  }

  #create({ project: key, name, visibility = 'public' }) {
    if (!this.mayCreate) return [403, {}];
    if (!key || !name || this.projects.has(key)) return [400, {}];
    this.projects.set(key, { visibility: this.forcedVisibility ?? visibility });
    return [200, { project: { key, name, qualifier: 'TRK', ...this.projects.get(key) } }];
  }

  #list({ qualifiers, q = '', p = 1, ps = 100 }) {
    if (!qualifiers || ps > MAX_PAGE_SIZE) return [400, {}];
    const all = [...this.projects.keys()].filter((key) => key.includes(q)).map((key) => ({ key, name: key }));
    return [200, { paging: { total: all.length }, components: all.slice((p - 1) * ps, p * ps) }];
  }

  #hotspots({ project }) {
    if (!this.projects.has(project)) return [404, {}];
    return [
      200,
      { hotspots: this.hotspots.map(({ path, ...rest }) => ({ ...rest, component: `${project}:${path}` })) },
    ];
  }

  #show(key) {
    const project = this.projects.get(key);
    return project ? [200, { component: { key, visibility: project.visibility } }] : [404, {}];
  }

  #setVisibility({ project, visibility }) {
    if (!this.projects.has(project)) return [400, {}];
    if (!this.mayAdminister) return [403, {}];
    this.projects.get(project).visibility = visibility;
    return [204];
  }

  /** An upload creates a project that does not exist, with the default visibility. */
  #submit(scan) {
    const key = scan.properties['sonar.projectKey'];
    if (!this.projects.has(key)) this.#create({ project: key, name: key });
    if (!this.projects.has(key)) return [403, {}];
    this.scans.push({ ...scan, visibility: this.projects.get(key).visibility });
    const issues = Object.entries(scan.files).flatMap(([file, text]) =>
      text
        .split('\n')
        .map((code, i) => ({ rule: VAR_RULE, component: `${key}:${file}`, line: i + 1, message: VAR_MESSAGE, code }))
        .filter(({ code }) => /\bvar\b/.test(code)),
    );
    const id = this.#tasks.push({ key, issues, statuses: ['IN_PROGRESS'], analysisId: `a${this.#tasks.length}` }) - 1;
    return [200, { taskId: String(id) }];
  }

  /** An upload counts only once it has been waited for. A project's first analysis has no new code. */
  #poll(task) {
    if (!task) return [404, {}];
    const status = task.statuses.shift() ?? this.ending;
    if (status !== 'SUCCESS') return [200, { task: { status } }];
    const old = this.projects.get(task.key)?.issues ?? task.issues;
    task.fresh ??= task.issues.filter(
      (it) => !old.some((was) => was.component === it.component && was.code === it.code),
    );
    this.projects.set(task.key, { ...this.projects.get(task.key), ...task, isIndexing: true });
    return [200, { task: { status, analysisId: task.analysisId } }];
  }

  #status(analysisId) {
    const fresh = this.#tasks.find((task) => task.analysisId === analysisId)?.fresh;
    if (!fresh) return [404, {}];
    const status = fresh.length > 0 ? 'ERROR' : 'OK';
    const conditions = [{ status, metricKey: 'new_violations', errorThreshold: '0', actualValue: `${fresh.length}` }];
    return [200, { projectStatus: this.gate ?? { status, conditions } }];
  }

  #search({ components, inNewCodePeriod, p = 1, ps = 100 }) {
    const project = this.projects.get(components);
    if (!project || ps > MAX_PAGE_SIZE || p * ps > MAX_RESULTS) return [400, {}];
    if (project.isIndexing) {
      project.isIndexing = false;
      return [503, {}];
    }
    const all = inNewCodePeriod === 'true' ? project.fresh : project.issues;
    const issues = all.slice((p - 1) * ps, p * ps).map(({ code: _, ...issue }) => issue);
    return [200, { paging: { pageIndex: Number(p), pageSize: Number(ps), total: all.length }, issues }];
  }
}
