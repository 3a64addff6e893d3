// How metric versions are spoken of.

export const STATUSES = {
  queued: { label: "Queued", tone: "accent", outcome: "is waiting for the worker." },
  training: { label: "Training", tone: "accent", outcome: "is training." },
  active: { label: "Active", tone: "good", outcome: "is live." },
  inactive: { outcome: "is not in use." },
  rejected: { label: "Rejected", tone: "warning", outcome: "was rejected." },
  failed: { label: "Failed", tone: "danger", outcome: "failed." },
};

export const isRunning = ({ status }) => status === "queued" || status === "training";

export const learnerName = ({ version, learner }) => (version === 1 ? "untrained" : learner);
