// Package bot holds conversations. It stores what platforms report, advances each
// conversation's runs under a lease, and delivers what they say.
//
// Methods of Bot run on whichever replica was called, and at most put mail into an inbox.
// Methods of worker run under the conversation's lease, and take effect with its next
// commit. To follow one input through the files:
//
//   - A message: intake, worker, hear, queue, start, advance.
//   - A click: intake (or form, which needs no worker), worker, click, authorise, decision, advance.
//   - A timer: worker, advance. A schedule's goes on through schedule, firing and unattended.
//
// From advance, work leaves through task and perform, and words through say, pause or
// approval, then outbox, dispatch, delivery and settle.
//
// The words that the code uses for itself:
//
//   - Mail is an entry of an inbox, and an alarm is the mail of a wait's timer.
//   - A turn is a run that has not ended, with the messages that show it.
//   - A wait is anything that a run waits for. A pause is one for a person.
//   - A parcel is an entry of the outbox, and a delivery is one attempt at it. A late one has
//     stepped aside for those of other people.
//   - A card is a posted message that may yet be changed.
//   - A firing starts a run that nobody asked for in a chat, and a launch one that has no thread yet.
package bot
