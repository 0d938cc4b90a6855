// Package tail reads a session's events from its files, and follows them as they grow.
// It opens files read-only, and knows nothing about an agent except what a [Source] says.
//
// Whatever happens to the files, each event is delivered once or the tail stops with an error.
// The tail goes on through a change only where it can show that nothing is doubled or skipped.
//
// # Records and histories
//
// A record is one line of JSON, and the agent's adapter turns it into any number of events. A file
// can continue the first part of another, its base, as after a fork or a rewind. The history of a
// session is its current file together with all the bases that lead up to it.
//
// A line that has lost its newline holds several records. A program may look at the records just before its own,
// and a record may repeat any earlier one. A cursor holds nothing of either: a reading that begins
// in the middle of a file reads what it needs of the part before it, and only once it needs that.
//
// # The cursor
//
// A [Cursor] is a place between two events. Its fields answer four questions:
//
//	Which session?   session
//	Which file?      root, name, inode
//	Which event?     offset and hash of a record; delivered out of its total events
//	What was read?   first, chain
//
// The last two exist because agents rewrite their files, which can move every record and change its
// bytes. A record's mark is a hash of the part of it that survives a rewrite of the kind that the
// adapter declares:
//
//   - If rewrites keep an ID, the mark is a hash of the ID. A record with no ID is marked by its
//     bytes, and a damaged record has no mark, since a rewrite drops it.
//   - If the agent only compresses files, the mark is a hash of the record's offset and bytes.
//   - Otherwise there are no marks, and a cursor fits only the very file that it came from.
//
// The field first is the mark of the first record read that can be searched for, which rules out one
// that lacks an ID. The field chain starts there, and has each further mark hashed into it. Equal
// chains therefore mean the same records in the same order, with none added or left out. A tail
// that began near the end of a file vouches only for the records that it has read.
//
// # Finding the place again
//
// A tail takes the same steps to start from a stored cursor and to move on to a new file as it follows:
//
//  1. It picks the file of the history that has the cursor's name. If the agent keeps a session in
//     one file, there is no choice to make.
//  2. If the inode is the same, and the record at offset has the same hash, that is the place.
//  3. Otherwise, if the root and the name are the same, it searches for the mark first, and builds
//     the chain anew from there. The place is the record at which that equals the cursor's chain.
//  4. If the place is in turns that the agent has undone, it delivers a "rewound" event, and goes on
//     from where the new history parts from the old.
//  5. If the agent rewinds by replacing its file, the place is behind the last record that was kept.
//  6. In any other case it stops with an error.
//
// Users store cursors, and a cursor holds only the results of its hashes. The order of the fields,
// the hash functions and what goes into each hash and mark can therefore never change: a stored
// cursor would no longer fit its own session. TestStoredCursorsStillFit guards this.
//
// # The files of this package
//
//	reader.go      the conversation.Reader, which makes a Source for a listed session
//	scan.go        the conversation.Scanner, which rules a file out of a search
//	source.go      what a tail is told about a session and its surroundings
//	tail.go        opening a tail, and reading up to the end of the history
//	file.go        one open file, and the check that it is the session's
//	history.go     opening the bases of a file
//	framer.go      cutting bytes into lines, and noticing that they were overwritten
//	frame.go       cutting a line into its records
//	repeats.go     telling that a record repeats an earlier one
//	records.go     turning lines into marks and events, on several cores
//	progress.go    delivering events, each with its cursor
//	cursor.go      the cursor, its text and its hashes
//	join.go        finding a cursor's place in a history
//	rewind.go      finding it in a file that a rewind has cut short
//	last.go        starting with the last so many events
//	ends.go        reading only the start or the end
//	follow.go      waiting for more, and keeping up with a file that is moved or replaced
//	successors.go  noticing a new file that takes over from the current one
//	watcher.go     notifications and the poll
package tail
