#pragma once

#include "Components/ActorComponent.h"
#include "CoreMinimal.h"
#include "FacettCollisionComponent.generated.h"

/** Keeps the ground solid round pawns and other actors. It ticks before physics, and its planet after the cameras. */
UCLASS(ClassGroup = Facett)
class FACETT_API UFacettCollisionComponent : public UActorComponent
{
	GENERATED_BODY()

public:
	UFacettCollisionComponent();

	virtual void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;

	/** Gives the ground to every pawn, with no need to list it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett")
	bool bFollowsPawns = true;

	/** Other actors that must not fall through the ground, such as those that simulate physics. */
	UPROPERTY(EditInstanceOnly, BlueprintReadWrite, Category = "Facett")
	TArray<TObjectPtr<AActor>> Anchors;

	/** True if the actor could reach ground that it has not been given, as when a file cannot be read. Hold it still. */
	UFUNCTION(BlueprintPure, Category = "Facett")
	bool IsHeld(const AActor* Actor) const;

	/** Makes the ground that is needed now, as after a teleport. Each tick does this too. */
	UFUNCTION(BlueprintCallable, Category = "Facett")
	void UpdateCollision(float DeltaTime = 0.0f);
};
