export const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/i;
export const COPILOT_SETUP = /^\.github\/workflows\/copilot-setup-steps\.ya?ml$/i;
export const DEV_CONTAINER = /^(?:\.devcontainer\/(?:[^/]+\/)?|\.)devcontainer\.json$/;
export const TRAVIS = /^\.travis\.ya?ml$/;
/** In the root or in a usual folder, and not for production. */
export const COMPOSE =
  /^(?:(?:\.?docker|tests?|dev|backend|server|api)\/)?(?:docker-)?compose(?![^/]*(?:prod|deploy|stag))(?:[.-][\w.-]+)?\.ya?ml$/i;
export const VERSION_FILE = /^(?:[^/]+\/){0,2}\.(?:nvmrc|(?:node|python|go|java|bun)-version[\w-]*)$/;

export const DECLARING_FILES = [WORKFLOW, DEV_CONTAINER, TRAVIS, COMPOSE];
/** What those files may refer to. */
export const SUPPORTING_FILES = [
  /^\.github\/.+\/action\.ya?ml$/,
  /^\.devcontainer\/.*(?:Dockerfile[^/]*|\.ya?ml)$/,
  /^(?:[^/]+\/)?\.env(?:\.[\w.]+)?$/,
  VERSION_FILE,
];
