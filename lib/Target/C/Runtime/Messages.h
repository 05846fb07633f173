//===- Messages.h - From the sends of a round to MPI's messages ---*- C -*-===//
//
// All words from one rank to another in a round are one message. It has no
// header, since both ranks know its boxes and their order.
//
//===----------------------------------------------------------------------===//

#include <limits.h>

/// What this rank exchanges with one rank in this round. That may be itself.
typedef struct {
  bool isActive;
  GridVector outgoing;
  GridVector incoming;
  /// A `GridLanding` for each box that comes in, followed by its sizes.
  GridVector landings;
  /// In a round that announces them, the transfers that the peer must know of.
  GridVector notices;
} GridPeer;

typedef struct {
  const GridBuffer *buffer;
  char *box;
} GridLanding;

typedef struct {
  const GridBuffer *source;
  const GridBuffer *dest;
  /// The processors that hold the two copies.
  int64_t sender;
  int64_t receiver;
  const int64_t *from;
  const int64_t *sizes;
  const int64_t *to;
} GridTransfer;

static struct {
  GridPeer *peers;
  int *active;
  int numActive;
  MPI_Request *requests;
  bool announces;
} gridMail;

static void gridOpenMail(void) {
  gridMail.peers = gridAllocateZeros(gridRanks.size, sizeof(GridPeer));
  gridMail.active = gridAllocateZeros(gridRanks.size, sizeof(int));
  gridMail.requests =
      (MPI_Request *)gridAllocateZeros(2 * gridRanks.size, sizeof(MPI_Request));
}

static void gridCloseMail(void) {
  for (int rank = 0; rank < gridRanks.size; ++rank) {
    GridPeer *peer = &gridMail.peers[rank];
    free(peer->outgoing.bytes);
    free(peer->incoming.bytes);
    free(peer->landings.bytes);
    free(peer->notices.bytes);
  }
  free(gridMail.peers);
  free(gridMail.active);
  free((void *)gridMail.requests);
}

static GridPeer *gridFindPeer(int64_t processor) {
  int rank = gridFindOwner(processor);
  GridPeer *peer = &gridMail.peers[rank];
  if (!peer->isActive)
    gridMail.active[gridMail.numActive++] = rank;
  peer->isActive = true;
  return peer;
}

static bool gridIsEmpty(const GridBuffer *buffer, const int64_t *sizes) {
  for (int axis = 0; axis < buffer->rank; ++axis)
    if (sizes[axis] <= 0)
      return true;
  return false;
}

static int64_t gridFindEnd(const GridBuffer *buffer, int64_t target) {
  gridRequire(target >= 0, "a message goes to a place off the grid");
  return gridFindHolder(&buffer->copies, target);
}

/// Does this rank's part: it packs the words, or makes ready for them, or both.
static void gridServe(GridTransfer transfer) {
  const GridBuffer *source = transfer.source;
  const int64_t *sizes = transfer.sizes;
  bool sends = gridIsOwn(transfer.sender);
  if (sends) {
    char *box = gridFindBox(source, transfer.sender, transfer.from, sizes);
    gridCopyBox(
        source, box, sizes, 0,
        gridExtend(&gridFindPeer(transfer.receiver)->outgoing,
                   gridProduct(source->rank, sizes) * source->wordBytes),
        /*packs=*/true);
  }
  if (!gridIsOwn(transfer.receiver))
    return;
  GridPeer *peer = gridFindPeer(transfer.sender);
  GridLanding landing = {
      transfer.dest,
      gridFindBox(transfer.dest, transfer.receiver, transfer.to, sizes)};
  gridAppend(&peer->landings, &landing, sizeof landing);
  gridAppend(&peer->landings, sizes, source->rank * (int64_t)sizeof *sizes);
  if (!sends)
    gridExtend(&peer->incoming,
               gridProduct(source->rank, sizes) * source->wordBytes);
}

enum { GRID_NOTICE_HEAD = 5 };

/// Asks the owner of `processor` to serve a transfer at the end of the round.
static void gridNotify(int64_t processor, GridTransfer transfer, bool isFetch) {
  GridVector *notices = &gridFindPeer(processor)->notices;
  int64_t head[GRID_NOTICE_HEAD] = {isFetch, transfer.source->number,
                                    transfer.dest->number, transfer.sender,
                                    transfer.receiver};
  int64_t bytes = transfer.source->rank * (int64_t)sizeof(int64_t);
  gridAppend(notices, head, sizeof head);
  gridAppend(notices, transfer.from, bytes);
  gridAppend(notices, transfer.sizes, bytes);
  gridAppend(notices, transfer.to, bytes);
}

GRID_HELPER void gridAnnounceSends(void) { gridMail.announces = true; }

GRID_HELPER void gridReceive(GridBuffer *source, const int64_t *from,
                             const int64_t *sizes, GridBuffer *dest,
                             const int64_t *to, int64_t target) {
  if (!gridIsEmpty(source, sizes) && target >= 0)
    gridServe((GridTransfer){source, dest, gridHere(),
                             gridFindEnd(dest, target), from, sizes, to});
}

GRID_HELPER void gridSend(GridBuffer *source, const int64_t *from,
                          const int64_t *sizes, GridBuffer *dest,
                          const int64_t *to, int64_t target) {
  if (gridIsEmpty(source, sizes))
    return;
  GridTransfer transfer = {source, dest,  gridHere(), gridFindEnd(dest, target),
                           from,   sizes, to};
  gridServe(transfer);
  if (gridMail.announces && !gridIsOwn(transfer.receiver))
    gridNotify(transfer.receiver, transfer, /*isFetch=*/false);
}

// A store does not change within a round, so it can be read at any time.
GRID_HELPER void gridFetch(GridBuffer *source, const int64_t *from,
                           const int64_t *sizes, GridBuffer *dest,
                           const int64_t *to, int64_t target) {
  if (gridIsEmpty(source, sizes))
    return;
  GridTransfer transfer = {source,
                           dest,
                           gridFindEnd(source, target),
                           gridFindEnd(dest, target),
                           from,
                           sizes,
                           to};
  if (!gridMail.announces) {
    gridServe(transfer);
    return;
  }
  gridNotify(transfer.sender, transfer, /*isFetch=*/true);
  if (gridFindOwner(transfer.receiver) != gridFindOwner(transfer.sender))
    gridNotify(transfer.receiver, transfer, /*isFetch=*/true);
}

static int gridCountBytes(int64_t bytes) {
  if (bytes > INT_MAX)
    gridAbort("two ranks exchange 2 GiB or more in one round",
              "start more ranks");
  return (int)bytes;
}

/// The notices for this rank, in the order of the ranks that wrote them.
static GridVector gridExchangeNotices(void) {
  int size = gridRanks.size;
  int *sent = gridAllocateZeros(4 * size, sizeof(int));
  int *sentAt = sent + size;
  int *received = sentAt + size;
  int *receivedAt = received + size;
  GridVector outgoing = {0};
  GridVector incoming = {0};
  for (int rank = 0; rank < size; ++rank) {
    GridVector *notices = &gridMail.peers[rank].notices;
    sentAt[rank] = gridCountBytes(outgoing.size);
    sent[rank] = gridCountBytes(notices->size);
    if (notices->size > 0)
      gridAppend(&outgoing, notices->bytes, notices->size);
    notices->size = 0;
  }
  MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, gridRanks.comm);
  for (int rank = 0; rank < size; ++rank) {
    receivedAt[rank] = gridCountBytes(incoming.size);
    gridExtend(&incoming, received[rank]);
  }
  MPI_Alltoallv(outgoing.bytes, sent, sentAt, MPI_BYTE, incoming.bytes,
                received, receivedAt, MPI_BYTE, gridRanks.comm);
  free(outgoing.bytes);
  free(sent);
  return incoming;
}

static void gridServeNotices(GridVector notices, bool fetches) {
  for (int64_t done = 0; done < notices.size;) {
    const int64_t *head = (const int64_t *)(notices.bytes + done);
    const GridBuffer *source = *gridFindBuffer(head[1]);
    const int64_t *from = head + GRID_NOTICE_HEAD;
    const int64_t *sizes = from + source->rank;
    if (head[0] == fetches)
      gridServe((GridTransfer){source, *gridFindBuffer(head[2]), head[3],
                               head[4], from, sizes, sizes + source->rank});
    done += (GRID_NOTICE_HEAD + 3 * source->rank) * (int64_t)sizeof *head;
  }
}

static void gridLand(const GridVector *landings, char *packed) {
  for (int64_t done = 0; done < landings->size;) {
    const GridLanding *landing = (const GridLanding *)(landings->bytes + done);
    const int64_t *sizes = (const int64_t *)(landing + 1);
    packed = gridCopyBox(landing->buffer, landing->box, sizes, 0, packed,
                         /*packs=*/false);
    done += (int64_t)(sizeof *landing + landing->buffer->rank * sizeof *sizes);
  }
}

GRID_HELPER void gridEndRound(void) {
  if (gridMail.announces) {
    // A rank has packed the words of its processors before those of its stores.
    GridVector notices = gridExchangeNotices();
    gridServeNotices(notices, /*fetches=*/false);
    gridServeNotices(notices, /*fetches=*/true);
    free(notices.bytes);
    gridMail.announces = false;
  }
  int count = 0;
  for (int k = 0; k < gridMail.numActive; ++k) {
    int rank = gridMail.active[k];
    const GridPeer *peer = &gridMail.peers[rank];
    if (peer->incoming.size > 0)
      MPI_Irecv(peer->incoming.bytes, gridCountBytes(peer->incoming.size),
                MPI_BYTE, rank, 0, gridRanks.comm, &gridMail.requests[count++]);
    if (peer->outgoing.size > 0 && rank != gridRanks.rank)
      MPI_Isend(peer->outgoing.bytes, gridCountBytes(peer->outgoing.size),
                MPI_BYTE, rank, 0, gridRanks.comm, &gridMail.requests[count++]);
  }
  GridPeer *self = &gridMail.peers[gridRanks.rank];
  gridLand(&self->landings, self->outgoing.bytes);
  self->landings.size = 0;
  if (count > 0)
    MPI_Waitall(count, gridMail.requests, MPI_STATUSES_IGNORE);
  while (gridMail.numActive > 0) {
    GridPeer *peer = &gridMail.peers[gridMail.active[--gridMail.numActive]];
    gridLand(&peer->landings, peer->incoming.bytes);
    peer->outgoing.size = peer->incoming.size = peer->landings.size = 0;
    peer->isActive = false;
  }
}
