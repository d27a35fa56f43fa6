/** The links table's indexes. They hold keys alone, which keeps them small and leaves a target in one place. */
export const LIST_INDEXES = {
  byOwner: { name: 'by_owner', partitionKey: 'owner_shard', sortKey: 'list_key' },
  byTime: { name: 'by_time', partitionKey: 'all_shard', sortKey: 'list_key' },
} as const;
