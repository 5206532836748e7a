/* What one file on disk shows of being, or not being, the file that a map was made of. */
#pragma once

#include "symbols/judge.h"

enum evidence {
	/* These accept it. */
	EVIDENCE_OWN_BUILD_ID,
	EVIDENCE_SAME_INODE,
	EVIDENCE_UNCHANGED, /* the record has no inode */
	EVIDENCE_HEADER_BUILD_ID,
	EVIDENCE_SAME_AS_ORIGINAL,
	EVIDENCE_LAYOUT,
	/* These refuse it. */
	EVIDENCE_OTHER_BUILD_ID,
	EVIDENCE_OTHER_INODE,
	EVIDENCE_OTHER_GENERATION,
	EVIDENCE_OTHER_LAYOUT,
	EVIDENCE_HOST_FILE,
	EVIDENCE_MODIFIED,
	EVIDENCE_TOUCHED,
	EVIDENCE_NAMESAKES,
	EVIDENCE_DELETED,
	EVIDENCE_NONE,
};

/* What is known of the mapped file before any candidate is weighed. */
struct dossier {
	const struct inquiry *inquiry;
	const struct build_id *header; /* its size is 0 if the header has none for the path */
	enum place_made place;
	bool is_deleted;
	const struct binary *at_path; /* what lies at the recorded path now, or NULL */
};

/* For a file found where the mapped one was: at its path, or through its process. */
enum evidence weigh_original(const struct dossier *dossier, const struct binary *binary);

/* For a file that the user supplied with --symfs. */
enum evidence weigh_supplied(const struct dossier *dossier, const struct binary *binary);

/* For a file in perf's cache with the expected build-id. */
enum evidence weigh_cached(const struct dossier *dossier, const struct binary *binary);

/* For any file with the expected build-id. */
enum evidence weigh_build_id(const struct dossier *dossier);

enum verdict evidence_verdict(enum evidence evidence);

/* Adds the sentence that says so of @binary. */
void evidence_explain(const struct dossier *dossier, enum evidence evidence,
		      const struct binary *binary, struct lender *lender);
